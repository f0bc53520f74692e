package relation

import (
	"fmt"
	"math/big"
	"strings"

	"mescla/engine/lazy"
)

// Bound is the most rows that may meet an action: a number, or a percentage of the target's. A nil Bound allows any.
type Bound struct {
	Text string
	most *big.Rat
}

var boundText = lazy.Regexp(`^(?:(\d{1,18})|(\d{1,3}(?:\.\d{1,6})?) ?%)$`)

// ParseBound reads 500 or 2.5%. An empty text is no bound.
func ParseBound(text string) (*Bound, error) {
	if text = strings.TrimSpace(text); text == "" {
		return nil, nil
	}
	parts := boundText().FindStringSubmatch(text)
	if parts == nil {
		return nil, fmt.Errorf("%q is not a limit. Write a number of rows, such as 5000, or a share of the table, such as 2.5%%.", text)
	}
	most, _ := new(big.Rat).SetString(parts[1] + parts[2])
	return &Bound{Text: text, most: most}, nil
}

// Relative reports whether the bound depends on how many rows the target has.
func (b *Bound) Relative() bool { return b != nil && strings.HasSuffix(b.Text, "%") }

// Allows reports whether so many of all the target's rows are within the bound.
func (b *Bound) Allows(rows, all int64) bool {
	if b == nil {
		return true
	}
	most := b.most
	if b.Relative() {
		most = new(big.Rat).Mul(most, big.NewRat(all, 100))
	}
	return big.NewRat(rows, 1).Cmp(most) <= 0
}
