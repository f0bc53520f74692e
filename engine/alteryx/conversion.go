package alteryx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mescla/engine"
	"mescla/engine/flow"
)

// Conversion is a flow that was made from a workflow, and the report on it.
type Conversion struct {
	Flow *flow.Flow
	// Tools counts the workflow's tools that do something.
	Tools int
	// Findings list the marked nodes first.
	Findings []Finding
	// Unpacked is the new directory that holds a package's data files, if it has any.
	Unpacked string
}

// Finding is a place that needs a person's attention.
type Finding struct {
	// Node is empty if the finding is about the whole workflow.
	Node, Text string
	// Marked says that the node is a placeholder for a tool that was not converted.
	Marked bool
}

// Summary says in a sentence how much was converted.
func (c *Conversion) Summary() string {
	marked := len(slices.DeleteFunc(slices.Clone(c.Findings), func(f Finding) bool { return !f.Marked }))
	if marked == 0 {
		return fmt.Sprintf("Converted %d of %[1]d tools.", c.Tools)
	}
	return fmt.Sprintf("Converted %d of %d tools. The rest are marked, and stop any run that needs them.", c.Tools-marked, c.Tools)
}

// Discard removes what was unpacked for a conversion that is not kept.
func (c *Conversion) Discard() error { return os.RemoveAll(c.Unpacked) }

// IsWorkflow reports whether a file's name is that of a workflow, an app or a package.
func IsWorkflow(path string) bool { return hasExtension(path, ".yxmd", ".yxwz", ".yxzp") }

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Convert reads a workflow or a package, whose data files it unpacks into a new directory inside beside.
// It fails only if the file is unfit. The engine reads rows on this computer where a tool's fields depend on them.
func Convert(ctx context.Context, e *engine.Engine, path, beside string) (*Conversion, error) {
	c := &converter{ctx: ctx, engine: e, Conversion: &Conversion{Flow: &flow.Flow{Name: stem(path)}}}
	err := c.open(path, beside)
	if err == nil {
		c.convert()
	}
	if err == nil && ctx.Err() == nil {
		_, err = flow.Decode(flow.Encode(c.Flow)) // which holds it to a flow's limits
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, errors.Join(fmt.Errorf("%s cannot be converted: %w.", filepath.Base(path), err), c.Discard())
	}
	return c.Conversion, nil
}

func (c *converter) open(path, beside string) (err error) {
	if c.Flow.Dir, err = filepath.Abs(filepath.Dir(path)); err != nil {
		return err
	} else if hasExtension(path, ".yxzp") {
		return c.openPackage(path, beside)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	c.workflow, err = readWorkflow(c.ctx, file)
	return err
}

func (c *converter) openPackage(path, beside string) error {
	a, err := openArchive(path)
	if err != nil {
		return err
	}
	defer a.Close()
	defer context.AfterFunc(c.ctx, func() { _ = a.Close() })() // which ends the unpacking
	var inner string
	if c.workflow, inner, err = a.workflow(c.ctx, c.Flow.Name); err != nil {
		return err
	} else if c.Flow.Dir, err = filepath.Abs(beside); err != nil {
		return err
	}
	if c.Unpacked, err = a.unpack(filepath.Join(c.Flow.Dir, c.Flow.Name+"_files")); c.Unpacked != "" {
		c.Flow.Dir = filepath.Join(c.Unpacked, inner)
		c.remark("", "The package's data files are now in "+c.Unpacked+".")
	}
	return err
}
