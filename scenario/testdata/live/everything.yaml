name: All that a scenario can say of membership, fencing and agents
cluster: cluster.crm
corosync: corosync.conf
primary: {disk: n2}
fence-time: 2s
op-time: {app-*: {start: 5s}}
steps:
  - expect: {promoted-on: {disk: n2}, runs-on: {apps: n2}}
  - events: [device-fails: ipmi, node-fail: n2]
    expect: {fenced: n2, back-within: {"app-*": 17s}}
  - events: [node-up: n2, resource-dies: {app-a: n1}, set-param: {app-b: {fake: new}}]
    expect: {runs-on: {app-a: n1}, not-restarted: app-b}
  - events: [split: [[n1], [n2]]]
    expect: {fenced: n2, undisturbed: apps}
  - events: [node-up: n2, stale: {disk: n2}, unreachable: n1]
    expect: {promoted-on: {disk: []}, stopped: apps}
  - events: [in-sync: {disk: n2}]
    expect: {runs-on: {apps: n2}}
  - events: [shutdown: n1]
    expect: {fenced: [], undisturbed: apps}
  - events: [node-up: n1, cannot-promote: {disk: n1}]
  - events: [fence-fails: n2, cannot-stop: {app-a: n2}, resource-fail: app-a]
    expect: {fenced: [], runs-on: {app-b: n2}}
  - events: [fence-fails: n2, node-fail: n2]
    expect: {runs-on: {apps: []}}
