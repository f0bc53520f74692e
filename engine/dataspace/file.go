package dataspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"mescla/engine/lazy"

	"go.yaml.in/yaml/v3"
)

// The catalogue file's format and limit.
const (
	Format   = 1
	MaxBytes = 4 << 20
)

type file struct {
	Format  int `yaml:"mescla"`
	Catalog `yaml:",inline"`
}

// New returns a catalogue that has only the default space.
func New() *Catalog { return &Catalog{Spaces: []Space{{Name: Default}}} }

var unknownKey = lazy.Regexp(`field (.*) not found in type \S+`)

// Decode reads a catalogue file. An unknown key is an error, so that a misspelt filter cannot pass for none.
// It does not Check the catalogue, whose members may be outputs that the file does not list.
func Decode(from io.Reader) (*Catalog, error) {
	data, err := io.ReadAll(io.LimitReader(from, MaxBytes+1))
	if err != nil {
		return nil, err
	} else if len(data) > MaxBytes {
		return nil, fmt.Errorf("the catalogue is larger than the limit of %d MB.", MaxBytes>>20)
	}
	var read file
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err = decoder.Decode(&read)
	if mistakes, is := errors.AsType[*yaml.TypeError](err); is {
		return nil, errors.New(unknownKey().ReplaceAllString(strings.Join(mistakes.Errors, "\n"), `there is no key "$1" here. Check its spelling, and put a text that holds a comma in quotes.`))
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case read.Format != Format:
		return nil, fmt.Errorf("a catalogue that this Mescla can read begins with \"mescla: %d\".", Format)
	case !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF):
		return nil, errors.New("the file holds more than one YAML document. Keep one.")
	case find(read.Spaces, Default) == nil:
		read.Spaces = slices.Insert(read.Spaces, 0, Space{Name: Default})
	}
	return &read.Catalog, nil
}

// Encode writes the catalogue's file.
func (c *Catalog) Encode(to io.Writer) error {
	encoder := yaml.NewEncoder(to)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(file{Format, *c}), encoder.Close())
}
