package databrickstest

import (
	"regexp"
	"strings"

	"mescla/engine/sqltext"
)

// Catalog stands in for a Unity Catalog. It and hive_metastore are two names for Spark's one catalog.
const Catalog = "main"

const sparkCatalog = "spark_catalog"

const (
	namePattern    = "(?:`(?:[^`]|``)*`|\\w+)"
	catalogPattern = "`?(?:main|hive_metastore)`?"
)

var (
	// sqlPiece matches a literal, a comment, current_catalog() or a dotted name.
	sqlPiece = regexp.MustCompile(`(?is)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|--[^\n]*|/\*.*?\*/|current_catalog\(\)|` + namePattern + `(?:\.` + namePattern + `)*`)

	showCatalogs    = regexp.MustCompile(`(?i)^\s*SHOW CATALOGS\s*$`)
	aboutNamespaces = regexp.MustCompile(`(?i)^\s*(?:SHOW (?:SCHEMAS|TABLES|VIEWS)|(?:CREATE|DROP|DESCRIBE) SCHEMA|USE)\b`)
	inCatalog       = regexp.MustCompile(`(?i)^` + catalogPattern + `(\.` + namePattern + `\..*)$`)
	catalogOrSchema = regexp.MustCompile(`(?i)^` + catalogPattern + `(\..*|)$`)
)

// forSpark respells the catalogs and Volume paths in a statement. It leaves literals alone.
func (g *Gateway) forSpark(statement, currentCatalog string) string {
	if showCatalogs.MatchString(statement) {
		return "SELECT * FROM VALUES ('hive_metastore'), ('main') AS catalogs(catalog)"
	}
	qualified := inCatalog
	if aboutNamespaces.MatchString(statement) {
		qualified = catalogOrSchema
	}
	return sqlPiece.ReplaceAllStringFunc(statement, func(piece string) string {
		switch {
		case strings.EqualFold(piece, "current_catalog()"):
			return sqltext.Databricks.QuoteLiteral(currentCatalog)
		case strings.ContainsAny(piece[:1], `'"-/`):
			return piece
		}
		piece = strings.Replace(piece, ".`/Volumes/", ".`"+g.dir+"/Volumes/", 1)
		return qualified.ReplaceAllString(piece, sparkCatalog+"$1")
	})
}
