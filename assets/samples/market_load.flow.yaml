mescla: 1
name: market_load
nodes:
  - name: sales
    tool: text_input
    columns: [{name: town}, {name: country}, {name: article}, {name: paid, type: "decimal(10,2)"}]
    rows:
      - [Porto, PT, Desk lamp, 39.90]
      - [Lyon, FR, Keyboard, 74.00]
      - [Recife, BR, Desk lamp, 79.80]
      - [Berlin, DE, Monitor arm, 89.00]
      - [Austin, US, Office chair, 189.00]
      - [Oslo, "NO", Cable tray, 24.50]
  - {name: loaded, tool: stream_in, input: sales, connection: local, mode: create, table: samples.sales.market_sales}
