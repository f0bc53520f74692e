// Package databrickstest gives tests a warehouse to talk to through the real
// driver: Apache Spark's Thrift server with Delta Lake, behind a [Gateway].
//
// The gateway translates the protocol, stands in for Volumes, catalog names and
// OAuth, counts statements and injects each [Fault]. It never computes a result.
// A test calls [Open]; the program in launcher/ starts the Spark that all tests share.
package databrickstest
