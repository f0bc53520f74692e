mescla: 1
name: dev_and_prod
parameters:
  - {name: env, value: dev, description: Which copy of the orders to write}
sets:
  - {name: prod, values: {env: prod}}
nodes:
  - name: changes
    tool: input
    at: [40, 100]
    path: order_changes.csv
  - name: staged
    tool: stream_in
    at: [280, 100]
    input: changes
    connection: local
  - name: save
    tool: write
    at: [500, 100]
    input: staged
    mode: merge
    table: samples.$$env.orders
    merge:
      keys:
        - {source: order_id, target: order_id}
      unmatched: insert
