mescla: 1
lake_objects:
  - {name: sample_orders, connection: local, table: samples.sales.orders}
  - {name: sample_market, connection: local, table: samples.sales.market_sales}
spaces:
  - name: sample_europe
    members:
      - {object: sample_orders, filter: "city IN ('Berlin', 'Lisboa', 'Lyon', 'Oslo', 'Porto')"}
      - {object: sample_market, filter: "country NOT IN ('BR', 'US')"}
    model_objects:
      - name: sample_sale
        columns: [{name: city, type: string}, {name: product, type: string}, {name: amount, type: "decimal(10,2)"}, {name: channel, type: string}]
        mappings:
          - object: sample_orders
            fields: [{source: city, target: city}, {source: product, target: product}, {source: amount, target: amount}, {source: channel, target: channel}]
          - object: sample_market
            fields: [{source: town, target: city}, {source: article, target: product}, {source: paid, target: amount}]
  - name: sample_americas
    members:
      - {object: sample_orders, filter: "city IN ('Austin', 'Recife', 'São Paulo')"}
