package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/storage"
)

// assignments are the values of -p.
type assignments parameter.Given

func (assignments) String() string { return "" }
func (assignments) Type() string   { return "NAME=VALUE" }

func (a assignments) Set(text string) error {
	name, value, found := strings.Cut(text, "=")
	if !found {
		return errors.New("write NAME=VALUE")
	}
	a[name] = value
	return nil
}

// A versionNumber is 0 for the default version.
type versionNumber int

func versionFlag(command *cobra.Command) *versionNumber {
	version := new(versionNumber)
	command.Flags().Var(version, "version", "the version of a stored flow, if not its default")
	return version
}

func (v *versionNumber) String() string { return strconv.Itoa(int(*v)) }
func (v *versionNumber) Type() string   { return "N" }

func (v *versionNumber) Set(text string) error {
	number, err := strconv.Atoi(text)
	if err != nil || number < 1 {
		return fmt.Errorf("%q is not a version. They are numbered from 1", text)
	}
	*v = versionNumber(number)
	return nil
}

// withFlow is for a command whose first argument is a FLOW. It adds the flags that choose a version and values.
func withFlow(command *cobra.Command, action func(call, *flow.Flow, storage.RunHistoryKey) error) func(*cobra.Command, []string) error {
	version, typed := versionFlag(command), assignments{}
	command.Flags().VarP(typed, "param", "p", "a parameter's value for this command; may be repeated")
	file := command.Flags().String("params", "", "a YAML or JSON file of parameters' values; -p wins over it")
	set := command.Flags().String("set", "", "a set of values that is saved with the flow; --params and -p win over it")
	return inWorkspace(func(c call) error {
		f, history, err := c.load(c.args[0], int(*version))
		given := parameter.Given{}
		if err == nil && *file != "" {
			given, err = flow.ReadValues(*file)
		}
		if err != nil {
			return err
		}
		maps.Copy(given, typed)
		if f, err = f.With(*set, given); err != nil {
			return err
		}
		return action(c, f, history)
	})
}

func (c call) load(name string, version int) (*flow.Flow, storage.RunHistoryKey, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		if version != 0 {
			return nil, storage.RunHistoryKey{}, fmt.Errorf("%s is a file, and only a stored flow has versions. Import it, or leave out --version.", name)
		}
		f, err := c.readFlow(name)
		path, _ := filepath.Abs(name)
		return f, storage.FileHistory(path), err
	}
	entry, err := c.find(name)
	if err != nil && (strings.ContainsRune(name, filepath.Separator) || strings.HasSuffix(name, ".yaml")) {
		return nil, storage.RunHistoryKey{}, fmt.Errorf("there is no file %s. Check the path.", name)
	} else if err != nil {
		return nil, storage.RunHistoryKey{}, err
	}
	c.checkLink(entry.ID)
	f, entry, err := c.LoadVersion(entry.ID, version)
	return f, entry.History(), err
}

// withStored is for a command whose first argument names a stored flow.
func withStored(action func(call, storage.Entry) error) func(*cobra.Command, []string) error {
	return inWorkspace(func(c call) error {
		entry, err := c.find(c.args[0])
		if err != nil {
			return err
		}
		defer c.checkLink(entry.ID)
		return action(c, entry)
	})
}

// group makes a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
	command.AddCommand(commands...)
	return command
}
