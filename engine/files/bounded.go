package files

import (
	"bufio"
	"bytes"
	"context"
	"io"
)

// A boundedReader keeps a decoder from gathering more than a row's worth. Its user renews the room at each row.
type boundedReader struct {
	ctx  context.Context
	from *bufio.Reader
	room int
}

func bounded(ctx context.Context, from io.Reader) *boundedReader {
	return &boundedReader{ctx: ctx, from: bufio.NewReaderSize(from, 64<<10), room: MaxRowBytes}
}

func (b *boundedReader) renew() { b.room = MaxRowBytes }

func (b *boundedReader) Read(into []byte) (int, error) {
	if b.room <= 0 {
		return 0, errLongRow
	} else if err := b.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := b.from.Read(into[:min(len(into), b.room)])
	b.room -= n
	return n, err
}

// ahead returns the first byte to come that is none of those passed over, or 0. It reads nothing.
func (b *boundedReader) ahead(passed string) byte {
	next, _ := b.from.Peek(b.from.Size())
	if rest := bytes.TrimLeft(next, passed); len(rest) > 0 {
		return rest[0]
	}
	return 0
}

type cancellableWriter struct {
	ctx context.Context
	to  io.Writer
}

func (w cancellableWriter) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.to.Write(data)
}
