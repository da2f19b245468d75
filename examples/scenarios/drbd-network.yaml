# To test your own cluster, change the names that follow an "&", and give it with --cluster.
name: The file server leaves an isolated node, but never for old data
cluster: ../clusters/drbd.pcs
start: true
primary: {&disk disk: &first nfs1}
steps:
  - name: The nodes lose each other, and the primary wins
    events: {split: [[*first], [&second nfs2]]}
    expect:
      fenced: *second
      undisturbed: &service nfs-*

  - name: The secondary returns, and catches up
    events: {node-up: *second}
    expect:
      runs-on: {*disk : [*first, *second]}

  - name: The replication link breaks
    events: {stale: {*disk : *second}}
    expect:
      undisturbed: *service

  - name: The primary loses its gateways, and the secondary is outdated
    events: {unreachable: *first}
    expect:
      promoted-on: {*disk : []}
      stopped: *service

  - name: The secondary is brought up to date
    events: {in-sync: {*disk : *second}}
    expect:
      promoted-on: {*disk : *second}
      runs-on: {*service : *second}
