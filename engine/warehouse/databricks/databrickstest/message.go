package databrickstest

import (
	"context"
	"fmt"
	"math"

	"github.com/apache/thrift/lib/go/thrift"
)

// value is any Thrift value. The driver's generated types are internal to it, so messages are handled by field number.
type value struct {
	kind      thrift.TType
	number    int64
	text      string
	fields    fields
	key, item thrift.TType
	items     []value // of a map: keys and values in turn
}

type fields map[int16]value

func structOf(f fields) value { return value{kind: thrift.STRUCT, fields: f} }
func stringOf(s string) value { return value{kind: thrift.STRING, text: s} }
func int32Of(n int64) value   { return value{kind: thrift.I32, number: n} }

func boolOf(b bool) value {
	if b {
		return value{kind: thrift.BOOL, number: 1}
	}
	return value{kind: thrift.BOOL}
}

// at follows field numbers downwards. An absent field is the zero value.
func (v value) at(path ...int16) value {
	for _, id := range path {
		v = v.fields[id]
	}
	return v
}

// message is a call or its reply. A call's request is field 1 of the body, and a reply's response is field 0.
type message struct {
	method   string
	kind     thrift.TMessageType
	sequence int32
	body     value
}

// codec reads and writes messages, and keeps the first error.
type codec struct {
	protocol thrift.TProtocol
	err      error
}

func newCodec(transport thrift.TTransport) *codec {
	return &codec{protocol: thrift.NewTBinaryProtocolConf(transport, &thrift.TConfiguration{MaxMessageSize: math.MaxInt32})}
}

func (c *codec) keep(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *codec) readMessage() (message, error) {
	method, kind, sequence, err := c.protocol.ReadMessageBegin(context.Background())
	c.keep(err)
	body := c.read(thrift.STRUCT)
	return message{method, kind, sequence, body}, c.err
}

func (c *codec) writeMessage(m message) error {
	c.keep(c.protocol.WriteMessageBegin(context.Background(), m.method, m.kind, m.sequence))
	c.write(m.body)
	c.keep(c.protocol.Flush(context.Background()))
	return c.err
}

func widened[N int8 | int16 | int32](n N, err error) (int64, error) { return int64(n), err }

func (c *codec) read(kind thrift.TType) value {
	ctx, v := context.Background(), value{kind: kind}
	var err error
	var size int
	switch kind {
	case thrift.BOOL, thrift.BYTE:
		v.number, err = widened(c.protocol.ReadByte(ctx))
	case thrift.I16:
		v.number, err = widened(c.protocol.ReadI16(ctx))
	case thrift.I32:
		v.number, err = widened(c.protocol.ReadI32(ctx))
	case thrift.I64, thrift.DOUBLE:
		v.number, err = c.protocol.ReadI64(ctx)
	case thrift.STRING:
		v.text, err = c.protocol.ReadString(ctx)
	case thrift.STRUCT:
		v.fields = c.readFields()
	case thrift.LIST, thrift.SET:
		v.item, size, err = c.protocol.ReadListBegin(ctx)
	case thrift.MAP:
		v.key, v.item, size, err = c.protocol.ReadMapBegin(ctx)
	default:
		err = fmt.Errorf("unknown Thrift type %d", kind)
	}
	c.keep(err)
	for i := 0; i < size && c.err == nil; i++ {
		if kind == thrift.MAP {
			v.items = append(v.items, c.read(v.key))
		}
		v.items = append(v.items, c.read(v.item))
	}
	return v
}

func (c *codec) readFields() fields {
	read := fields{}
	for c.err == nil {
		_, kind, id, err := c.protocol.ReadFieldBegin(context.Background())
		if c.keep(err); kind == thrift.STOP {
			break
		}
		read[id] = c.read(kind)
	}
	return read
}

func (c *codec) write(v value) {
	ctx := context.Background()
	switch v.kind {
	case thrift.BOOL, thrift.BYTE:
		c.keep(c.protocol.WriteByte(ctx, int8(v.number)))
	case thrift.I16:
		c.keep(c.protocol.WriteI16(ctx, int16(v.number)))
	case thrift.I32:
		c.keep(c.protocol.WriteI32(ctx, int32(v.number)))
	case thrift.I64, thrift.DOUBLE:
		c.keep(c.protocol.WriteI64(ctx, v.number))
	case thrift.STRING:
		c.keep(c.protocol.WriteString(ctx, v.text))
	case thrift.STRUCT:
		for id, field := range v.fields {
			c.keep(c.protocol.WriteFieldBegin(ctx, "", field.kind, id))
			c.write(field)
		}
		c.keep(c.protocol.WriteFieldStop(ctx))
	case thrift.LIST, thrift.SET:
		c.keep(c.protocol.WriteListBegin(ctx, v.item, len(v.items)))
	case thrift.MAP:
		c.keep(c.protocol.WriteMapBegin(ctx, v.key, v.item, len(v.items)/2))
	}
	for _, item := range v.items {
		c.write(item)
	}
}
