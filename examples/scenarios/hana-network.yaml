# To test your own cluster, change the names that follow an "&", and give it with --cluster.
name: HANA never promotes a site that is out of date
cluster: ../clusters/hana.crm
start: true
primary: {&hana hana: &first hana1}
steps:
  - name: Replication breaks
    events: {stale: {*hana : &second hana2}}
    expect:
      promoted-on: {*hana : *first}
      undisturbed: &address address-*

  - name: The primary database is killed, and restarted in place
    events: {resource-fail: {*hana : *first}}
    expect:
      promoted-on: {*hana : *first}
      runs-on: {*address : *first}

  - name: Replication is mended
    events: {in-sync: {*hana : *second}, cleanup: *hana}
    expect:
      undisturbed: [*hana, *address]

  - name: The sites lose each other, and the primary's wins
    events: {split: [[*first], [*second]]}
    expect:
      fenced: *second
      promoted-on: {*hana : *first}
      undisturbed: *address

  - name: The secondary returns
    events: {node-up: *second}
    expect:
      runs-on: {*hana : [*first, *second]}

  - name: Replication breaks, and then the primary's node crashes
    events: {stale: {*hana : *second}, node-fail: *first}
    expect:
      fenced: *first
      promoted-on: {*hana : []}
