cluster: bundles.json
steps:
  - expect:
      runs-on: {store: [n1, n2], kv: [n1, n2], cache: n1}
      together-with: {cache: store}
  - events: [node-fail: n1]
    expect:
      fenced: n1
      promoted-on: {store: n2}
      runs-on: {cache: n3}
      not-restarted: kv
