mescla: 1
name: city_sales_dmo
transform: dmo
space: sample_europe
nodes:
  - {name: sales, tool: object_input, at: [40, 100], object: sample_sale}
  - {name: by_city, tool: summarize, at: [270, 100], input: sales, group_by: [city], aggregates: [{column: amount, function: sum, as: total}]}
  - {name: save, tool: object_output, at: [500, 100], input: by_city, object: sample_cities}
