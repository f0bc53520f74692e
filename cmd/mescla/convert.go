package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mescla/engine/alteryx"
	"mescla/engine/flow"
)

func convertCommand() *cobra.Command {
	command := &cobra.Command{Use: "convert WORKFLOW", Short: "Make a flow file of an Alteryx workflow (.yxmd) or package (.yxzp)", Args: cobra.ExactArgs(1)}
	output := command.Flags().StringP("output", "o", "", "the flow file to write (default beside the workflow, unless that file exists)")
	connections := assignments{}
	command.Flags().Var(connections, "connection", "use the connection VALUE where the workflow names NAME")
	command.RunE = inWorkspace(func(c call) error {
		path, err := flowPath(c.args[0], *output)
		if err != nil {
			return err
		}
		conversion, err := alteryx.Convert(c.ctx, c.Engine, c.args[0], filepath.Dir(path))
		if err != nil {
			return err
		}
		if err = redirect(conversion.Flow, connections, nil); err == nil {
			err = flow.WriteFile(path, conversion.Flow)
		}
		if err != nil {
			return errors.Join(err, conversion.Discard())
		}
		c.report(conversion)
		return nil
	})
	return command
}

// flowPath replaces a file only if it is named, and is no workflow.
func flowPath(workflow, output string) (string, error) {
	if alteryx.IsWorkflow(output) {
		return "", fmt.Errorf("%s is the name of a workflow. Give -o a name that ends in %s.", output, flow.Suffix)
	} else if output == "" {
		output = strings.TrimSuffix(workflow, filepath.Ext(workflow)) + flow.Suffix
		if _, err := os.Stat(output); err == nil {
			return "", fmt.Errorf("%s exists. To replace it, name it with -o.", output)
		}
	}
	return filepath.Abs(output)
}

func (c call) report(conversion *alteryx.Conversion) {
	fmt.Println(conversion.Summary())
	for _, finding := range conversion.Findings {
		kind := map[bool]string{true: "Marked", false: "Note"}[finding.Marked]
		fmt.Println(printable(strings.TrimSpace(kind+" "+finding.Node) + ": " + finding.Text))
	}
	for _, name := range c.MissingConnections(conversion.Flow) {
		fmt.Println(printable(fmt.Sprintf("The connection %s is missing. Add it with mescla connections add, or convert again with --connection %q.", name, name+"=OTHER")))
	}
	for _, dir := range conversion.Flow.MissingDirs() {
		fmt.Println(printable("The folder " + dir + " is missing."))
	}
}
