mescla: 1
name: stock_load
nodes:
  - {name: stock, tool: input, path: stock.csv}
  - {name: loaded, tool: stream_in, input: stock, connection: local, mode: create, table: samples.sales.stock}
