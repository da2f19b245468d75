version: 1
name: Everything that version 1 can say
cluster: cluster.crm
start: true
time: 2025-03-01T21:30:00+01:00
options: {stonith-action: "off"}
promotion-scores:
  db: {n1: 100, n2: 10}
steps:
  - name: at rest
    expect:
      runs-on: {site: n1, db-clone: [n1, n2], vm: n3, edge: far}
      promoted-on: {db: n1}
      running: fence
      stopped: [backup, batch]
      together-with: {app: [ip, db]}
      apart-from: {vm: site}
      not-on: {db: [n3, far]}
      fenced: []
  - events: {node-attr: {n2: {tape: lto9}}, ticket-grant: east}
    expect: {runs-on: {backup: n2}, stopped: batch}
  - name: the night begins, by the clock of the offset above
    events: [time-passes: 45min]
    expect: [runs-on: {batch: n2}, undisturbed: site]
  - events: [ticket-standby: east, node-attr: {n2: {tape: ""}}]
    expect: {stopped: [batch, backup]}
  - events: [ticket-activate: east]
    expect: {running: batch}
  - events: [ticket-revoke: east]
    expect: {stopped: batch}
  - events: [move: {vm: n2}]
    expect: {runs-on: {vm: n2}, not-restarted: vm}
  - events: [clear: vm, ban: {vm: [n1, n2]}]
    expect: {runs-on: {vm: n3}}
  - events: [clear: {vm: n1}, resource-fail: app]
    expect: {runs-on: {app: n1}, undisturbed: ip}
  - events: [cleanup: app, ban-promoted: {db: n1}]
    expect: {promoted-on: {db: n2}, runs-on: {site: n2}, not-restarted: db}
  - events: [clear: db, disable: site]
    expect: {stopped: site, promoted-on: {db: n1}}
  - events: [enable: site, cannot-start: {app: n1}]
    expect: {runs-on: {site: n2}}
  - events: [cleanup: {app: n1}, standby: n2]
    expect: {not-on: {db: n2}, runs-on: {site: n1}}
  - events: [unstandby: n2, resource-maintenance: {vm: true}, node-maintenance: {n1: true}]
    expect: {undisturbed: [site, vm]}
  - events: [resource-maintenance: {vm: false}, node-maintenance: {n1: false}]
  - name: a remote node is lost
    events: [node-fail: far]
    expect: {fenced: far, stopped: edge}
  - events: [node-up: far]
    expect: {runs-on: {edge: far}}
  - events: [node-down: far]
    expect: {stopped: edge, fenced: []}
  - events: [node-down: n2]
    expect: {undisturbed: site, fenced: []}
  - name: the last node has no quorum, so it cannot fence
    events: [node-fail: n3]
    expect: {fenced: [], stopped: site, promoted-on: {db: []}}
  - events: [quorum: true, set: {stonith-action: reboot}]
    expect: {fenced: n3, runs-on: {site: n1, vm: n1}}
