// Launcher installs and starts the Spark behind the test warehouse.
//
//	launcher COMMAND...   runs a command with MESCLA_TEST_SPARK set, then stops Spark
//	launcher serve        prints how to reach Spark and a gateway, and runs until interrupted
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"mescla/engine/warehouse/databricks/databrickstest"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := launch(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "launcher:", err)
		os.Exit(1)
	}
}

func launch(ctx context.Context, arguments []string) error {
	if len(arguments) == 0 {
		return errors.New("give a command to run, such as go test ./..., or serve")
	}
	command := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if arguments[0] != "serve" && os.Getenv(databrickstest.WorkspaceVariable)+os.Getenv(databrickstest.SparkVariable) != "" {
		return command.Run()
	}
	server, err := startSpark(ctx)
	if err != nil {
		return err
	}
	defer server.stop()
	if arguments[0] == "serve" {
		return serve(ctx, server)
	}
	command.Env = append(os.Environ(), databrickstest.SparkVariable+"="+server.address)
	return command.Run()
}

func serve(ctx context.Context, server *spark) error {
	gateway, err := databrickstest.NewGateway(server.address, server.dir)
	if err != nil {
		return err
	}
	defer gateway.Close()
	if err := gateway.CreateVolume(databrickstest.Catalog, "default", databrickstest.Volume); err != nil {
		return err
	}
	fmt.Printf("export %s=%s\n", databrickstest.SparkVariable, server.address)
	fmt.Printf("export DATABRICKS_HOST=http://%s DATABRICKS_TOKEN=%s\n", gateway.Host(), gateway.Token)
	fmt.Printf("# connection URL: %s\n", gateway.URL("default"))
	select {
	case <-ctx.Done():
		return nil
	case <-server.ended:
		return errors.New("Spark has ended")
	}
}
