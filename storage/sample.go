package storage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"mescla/assets"
	"mescla/engine"
	"mescla/engine/dataspace"
	"mescla/engine/flow"
)

// The sample flow, and the table that it merges into.
const (
	SampleFlow  = "daily_orders"
	SampleTable = "samples.sales.orders"
)

// Sample is a flow that comes with Mescla, with its data.
type Sample struct {
	// Flow is the name that it is stored under.
	Flow, Title, Help string
	// Install adds whatever is missing of it, and replaces nothing.
	Install func(*Workspace, context.Context) (Entry, error)
}

// Samples lists them, the simplest first.
func Samples() []Sample {
	return []Sample{
		{SampleFlow, "Merge from a file", "Updates the orders that a CSV file changes, and inserts the new ones.", (*Workspace).InstallSample},
		{"change_feed", "Change feed", "Applies inserts, updates and deletes. The latest change of each key wins.", func(w *Workspace, ctx context.Context) (Entry, error) {
			return w.install(ctx, "change_feed", "stock_load", "samples.sales.stock")
		}},
		{"dev_and_prod", "Dev and prod by parameter", "Writes the dev copy of a table, or with the set of values prod the other.", func(w *Workspace, ctx context.Context) (Entry, error) {
			return w.install(ctx, "dev_and_prod", "first_load", "samples.dev.orders", "samples.prod.orders")
		}},
		{SampleDLOTransform, "Data space", "A transform that is previewed through one region's share of the sales.", (*Workspace).InstallSpacesSample},
	}
}

// InstallSample adds whatever is missing of the sample: its files, its table and its flow. It replaces nothing.
func (w *Workspace) InstallSample(ctx context.Context) (Entry, error) {
	return w.install(ctx, SampleFlow, "first_load", SampleTable)
}

func (w *Workspace) install(ctx context.Context, name, loader string, tables ...string) (Entry, error) {
	if err := unpackSamples(w.sampleDir()); err != nil {
		return Entry{}, err
	}
	for _, table := range tables {
		if err := w.loadSampleTable(ctx, table, loader); err != nil {
			return Entry{}, err
		}
	}
	return w.addSampleFlow(name)
}

// The sample transforms. Both preview one space, and only the second keeps to it in a run.
const (
	SampleDLOTransform = "city_sales_dlo"
	SampleDMOTransform = "city_sales_dmo"
)

// InstallSpacesSample adds whatever is missing of the sample of data spaces, and returns its DLO transform. It replaces nothing.
func (w *Workspace) InstallSpacesSample(ctx context.Context) (Entry, error) {
	if err := unpackSamples(w.sampleDir()); err != nil {
		return Entry{}, err
	}
	err := errors.Join(w.loadSampleTable(ctx, SampleTable, "first_load"), w.loadSampleTable(ctx, "samples.sales.market_sales", "market_load"))
	if err == nil {
		err = w.EditSpaces(addSampleSpaces)
	}
	if err == nil {
		_, err = w.addSampleFlow(SampleDMOTransform)
	}
	if err != nil {
		return Entry{}, err
	}
	return w.addSampleFlow(SampleDLOTransform)
}

func addSampleSpaces(catalog *dataspace.Catalog) error {
	file, err := assets.Samples.Open("samples/spaces.yaml")
	if err != nil {
		return err
	}
	defer file.Close()
	sample, err := dataspace.Decode(file)
	if err != nil {
		return err
	}
	for _, object := range sample.LakeObjects {
		if catalog.Has(dataspace.Item{Object: object.Name}) != nil {
			catalog.LakeObjects = append(catalog.LakeObjects, object)
		}
	}
	for _, s := range sample.Spaces {
		if catalog.Has(dataspace.Item{Space: s.Name}) != nil {
			catalog.Spaces = append(catalog.Spaces, s)
		}
	}
	return nil
}

func (w *Workspace) sampleDir() string { return filepath.Join(w.Dir, "samples") }

func (w *Workspace) addSampleFlow(name string) (Entry, error) {
	if entry, found, err := w.Find(name); found || err != nil {
		return entry, err
	}
	f, err := flow.ReadFile(filepath.Join(w.sampleDir(), name+flow.Suffix))
	if err != nil {
		return Entry{}, err
	}
	return w.Add(f, Refuse)
}

// loadSampleTable runs the flow that creates a table, unless that exists.
func (w *Workspace) loadSampleTable(ctx context.Context, name, loader string) error {
	if table, err := w.Engine.Describe(ctx, engine.Local, name); err != nil || table.Exists {
		return err
	}
	load, err := flow.ReadFile(filepath.Join(w.sampleDir(), loader+flow.Suffix))
	if err == nil {
		for i := range load.Parameters { // a loader of several tables takes the name
			load.Parameters[i].Value = name
		}
		_, err = w.Engine.Run(ctx, load, func(engine.Progress) {})
	}
	return err
}

func unpackSamples(dir string) error {
	entries, err := assets.Samples.ReadDir("samples")
	err = errors.Join(err, os.MkdirAll(dir, 0o777))
	for _, entry := range entries {
		target := filepath.Join(dir, entry.Name())
		if _, missing := os.Stat(target); errors.Is(missing, fs.ErrNotExist) {
			data, unread := assets.Samples.ReadFile(path.Join("samples", entry.Name()))
			err = errors.Join(err, unread, os.WriteFile(target, data, 0o666))
		}
	}
	return err
}
