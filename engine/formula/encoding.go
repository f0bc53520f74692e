package formula

var encodingFunctions = []definition{
	{"md5(value)", "The MD5 digest in hexadecimal.", func(c *call) Expr { return c.bytes().gives(stringType, "md5($1)") }},
	{"sha1, sha(value)", "The SHA-1 digest in hexadecimal.", func(c *call) Expr { return c.bytes().gives(stringType, "sha1($1)") }},
	{"sha2(value, bits)", "A SHA-2 digest in hexadecimal. Any size but 256 runs only In-DB.", func(c *call) Expr {
		if bits, isConstant := c.bytes().coerceArgs(binaryType, intType).args[1].integer(); !isConstant || bits != 256 && bits != 0 {
			return c.refuses(stringType, "a size other than 256")
		}
		return c.gives(stringType, "sha256($1)")
	}},
	{"crc32(value)", "The CRC-32 checksum. Runs only In-DB.", func(c *call) Expr { return c.bytes().locally(refused(bigintType, c.name)) }},
	{"hash(value, ...)", "Spark's 32-bit hash. Runs only In-DB; md5 runs anywhere.", func(c *call) Expr { return c.locally(refused(intType, c.name)) }},
	{"xxhash64(value, ...)", "Spark's 64-bit hash. Runs only In-DB; md5 runs anywhere.", func(c *call) Expr { return c.locally(refused(bigintType, c.name)) }},
	{"uuid()", "A random identifier, new for each row.", func(c *call) Expr {
		e := c.gives(stringType, "CAST(uuid() AS VARCHAR)")
		e.volatile = true
		return e
	}},
	{"hex(value)", "A whole number, or the bytes of a text, in hexadecimal.", func(c *call) Expr {
		if c.args[0].typ.IsNumeric() {
			return c.coerceArgs(bigintType).gives(stringType, "hex($1)")
		}
		return c.bytes().gives(stringType, "hex($1)")
	}},
	{"unhex(text)", "The bytes that hexadecimal digits spell, or NULL.",
		mapped(binaryType, "CASE WHEN regexp_full_match($1, '[[:xdigit:]]*') THEN unhex($1) END", stringType)},
	{"base64(value)", "The bytes in Base64, in lines of 76 characters.", func(c *call) Expr {
		return c.bytes().gives(stringType, `rtrim(regexp_replace(to_base64($1), '.{76}', '\0' || chr(13) || chr(10), 'g'), chr(13) || chr(10))`)
	}},
	{"unbase64(text)", "The bytes that Base64 spells.", func(c *call) Expr {
		digits := newDuckDBExpr(stringType, `regexp_replace($1, '[\r\n]', '', 'g')`, c.coerceArgs(stringType).args[0])
		return c.locally(newDuckDBExpr(binaryType, "CASE WHEN NOT regexp_full_match($1, '([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?') THEN "+
			refuseValue(`unbase64 of "$1", which is not Base64,`)+" ELSE from_base64($1 || repeat('=', 3 - (length($1) + 3) % 4)) END", digits))
	}},
	{"url_encode(text)", "The text as a web form encodes it.",
		mapped(stringType, "replace(replace(replace(url_encode($1), '%20', '+'), '%2A', '*'), '~', '%7E')", stringType)},
}
