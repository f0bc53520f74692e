mescla: 1
name: change_feed
nodes:
  - name: feed
    tool: input
    at: [40, 100]
    path: stock_feed.csv
  - name: staged
    tool: stream_in
    at: [280, 100]
    input: feed
    connection: local
  - name: apply
    tool: write
    at: [500, 100]
    input: staged
    mode: merge
    table: samples.sales.stock
    merge:
      keys:
        - {source: sku, target: sku}
      unmatched: insert
      delete_when: op = 'D'
      keep_last_by: sequence
