# To test your own cluster, change the names that follow an "&", and give it with --cluster.
name: HANA takes over when its primary fails
cluster: ../clusters/hana.crm
start: true
primary: {&hana hana: &first hana1}
steps:
  - name: Both sites run
    expect:
      runs-on: {*hana : [*first, &second hana2], &address address-*: *first}
      promoted-on: {*hana : *first}

  - name: The secondary database is killed, and restarted
    events: {resource-fail: {*hana : *second}}
    expect:
      runs-on: {*hana : [*first, *second]}
      promoted-on: {*hana : *first}
      undisturbed: *address

  - name: The primary database is killed, and stays down
    events: {resource-fail: {*hana : *first}}
    expect:
      fenced: []
      promoted-on: {*hana : *second}
      runs-on: {*hana : *second, *address : *second}

  - name: The old primary is registered as a secondary
    events: {in-sync: {*hana : *first}, cleanup: *hana}
    expect:
      runs-on: {*hana : [*first, *second]}
      undisturbed: *address

  - name: The primary's node crashes
    events: {node-fail: *second}
    expect:
      fenced: *second
      promoted-on: {*hana : *first}
      runs-on: {*address : *first}
      back-within: {*address : 5min}

  - name: The node returns, but its database is not yet registered
    events: {node-up: *second}
    expect:
      runs-on: {*hana : *first}
      undisturbed: *address
