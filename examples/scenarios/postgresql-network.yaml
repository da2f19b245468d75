# To test your own cluster, change the names that follow an "&", and give it with --cluster.
name: PostgreSQL switches over, and survives a split
cluster: ../clusters/postgresql.pcs
start: true
primary: {&postgres postgres: &first pg1}
steps:
  - name: The primary is moved on purpose
    events: {ban-promoted: {*postgres : *first}}
    expect:
      promoted-on: {*postgres : &second pg2}
      runs-on: {*postgres : [*first, *second, &third pg3], &write address-write: *second}
      back-within: {*write : 1min}

  - name: The ban is lifted, and the primary stays
    events: {clear: *postgres}
    expect:
      undisturbed: [*postgres, &addresses address-*]

  - name: The primary's node is cut off, and the majority takes over
    events: {split: [[*second], [*first, *third]]}
    expect:
      fenced: *second
      promoted-on: {*postgres : *first}
      runs-on: {*write : *first}
      running: *addresses
