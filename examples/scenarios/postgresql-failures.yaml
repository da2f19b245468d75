# To test your own cluster, change the names that follow an "&", and give it with --cluster.
name: PostgreSQL is restarted once, and then fails over
cluster: ../clusters/postgresql.pcs
start: true
primary: {&postgres postgres: &first pg1}
steps:
  - name: One primary and two standbys run
    expect:
      runs-on: {*postgres : [*first, &second pg2, &third pg3], &write address-write: *first}
      apart-from: {&read address-read: *write}

  - name: The primary is killed, and restarted in place
    events: {resource-fail: {*postgres : *first}}
    expect:
      promoted-on: {*postgres : *first}
      runs-on: {*write : *first}

  - name: It is killed again, and a standby takes over
    events: {resource-fail: {*postgres : *first}}
    expect:
      fenced: []
      promoted-on: {*postgres : *second}
      runs-on: {*postgres : [*second, *third], *write : *second, *read : *third}

  - name: The old primary is rebuilt as a standby
    events: {in-sync: {*postgres : *first}, cleanup: *postgres}
    expect:
      runs-on: {*postgres : [*first, *second, *third]}
      undisturbed: &addresses address-*

  - name: The primary's node crashes while a standby lags
    events: {stale: {*postgres : *first}, node-fail: *second}
    expect:
      fenced: *second
      promoted-on: {*postgres : *third}
      running: *addresses
      back-within: {*write : 2min}
