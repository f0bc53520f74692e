mescla: 1
name: first_load
parameters:
  - {name: table, value: samples.sales.orders}
nodes:
  - {name: orders, tool: input, path: orders.csv, columns: [{name: amount, type: "decimal(10,2)"}]}
  - {name: loaded, tool: stream_in, input: orders, connection: local, mode: create, table: $$table}
