cluster: cluster.xml
steps:
  - events:
      - node-fail: n2
    expect:
      fenced: n2
