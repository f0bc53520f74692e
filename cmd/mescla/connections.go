package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"mescla/engine"
	"mescla/engine/warehouse/databricks"
	"mescla/storage"
)

func connectionsCommand() *cobra.Command {
	list := &cobra.Command{Use: "list", Short: "List the connections", Args: cobra.NoArgs}
	command := &cobra.Command{Use: "connections", Short: "Manage In-DB connections", Args: cobra.NoArgs}
	for _, lister := range []*cobra.Command{command, list} {
		format := formatFlag(lister)
		lister.RunE = inWorkspace(func(c call) error { return listConnections(c, *format) })
	}
	command.AddCommand(list, addConnectionCommand(), editConnectionCommand(),
		&cobra.Command{Use: "rename NAME NEW_NAME", Short: "Rename a connection, also in the stored flows", Args: cobra.ExactArgs(2), RunE: inWorkspace(renameConnection)},
		&cobra.Command{Use: "test NAME", Short: "Connect, and say what works", Args: cobra.ExactArgs(1), RunE: inWorkspace(testConnection)},
		&cobra.Command{
			Use: "refresh NAME", Short: "Forget the schemas that check remembers", Args: cobra.ExactArgs(1),
			RunE: inWorkspace(func(c call) error { return c.Engine.Refresh(c.args[0]) }),
		},
		&cobra.Command{Use: "remove NAME", Short: "Forget a connection and its secret", Args: cobra.ExactArgs(1), RunE: inWorkspace(removeConnection)},
	)
	return command
}

// signInOptions let a sign-in open the browser if a person is at the terminal.
func signInOptions() []storage.Option {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	browser.Stdout = os.Stderr
	return []storage.Option{storage.WithBrowser(browser.OpenURL)}
}

func listConnections(c call, format format) error {
	connections, err := c.Engine.Connections()
	if err != nil {
		return err
	}
	rows := make([][]string, len(connections))
	for i, connection := range connections {
		rows[i] = []string{connection.Name, connection.URL, strconv.FormatBool(connection.Production)}
	}
	return format.list([]string{"name", "url", "production"}, rows)
}

func connectionFlags(command *cobra.Command) (production, asks *bool) {
	return command.Flags().Bool("production", false, "mark it as production; --production=false takes the mark away"),
		command.Flags().Bool("ask-secret", false, "read a token or a client secret from a prompt or standard input, and keep it in the keyring")
}

func addConnectionCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "add NAME URL", Short: "Save a connection, without connecting", Args: cobra.ExactArgs(2),
		Example: "  mescla connections add archive duckdb:archive.duckdb\n" +
			"  mescla connections add sales 'databricks://HOST/sql/1.0/warehouses/ID?catalog=main&schema=sales&volume=main.sales.staging' --ask-secret",
	}
	production, asks := connectionFlags(command)
	command.RunE = inWorkspace(func(c call) error {
		connection, err := engine.NewConnection(c.args[0], c.args[1])
		if err != nil {
			return withSecretRemedy(err)
		}
		secret, err := readSecret(c.ctx, *asks)
		if connection.Production = *production; err != nil {
			return err
		}
		return c.AddConnection(connection, secret)
	})
	return command
}

func editConnectionCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "edit NAME [URL]", Short: "Change a connection's URL, secret or production mark", Args: cobra.RangeArgs(1, 2),
		Example: "  mescla connections edit sales --production\n  mescla connections edit sales --ask-secret < token.txt",
	}
	production, asks := connectionFlags(command)
	command.RunE = inWorkspace(func(c call) error {
		connection, err := c.Engine.Connection(c.args[0])
		if err == nil && len(c.args) == 2 {
			connection, err = connection.Edited(connection.Name, c.args[1])
		}
		if err != nil {
			return withSecretRemedy(err)
		}
		if command.Flags().Changed("production") {
			connection.Production = *production
		}
		secret, err := readSecret(c.ctx, *asks)
		if err == nil {
			_, err = c.EditConnection(c.args[0], connection, secret)
		}
		return err
	})
	return command
}

func withSecretRemedy(err error) error {
	if errors.Is(err, engine.ErrSecretInURL) {
		return fmt.Errorf("%w Use --ask-secret. Others may have seen this one in the list of processes or your shell's history.", err)
	}
	return err
}

const maxSecret = 16 << 10

func readSecret(ctx context.Context, requested bool) (databricks.Secret, error) {
	if !requested {
		return "", nil
	}
	in, read := int(os.Stdin.Fd()), func() ([]byte, error) { return io.ReadAll(io.LimitReader(os.Stdin, maxSecret+1)) }
	if echoing, err := term.GetState(in); err == nil {
		fmt.Fprint(os.Stderr, "Token or client secret: ")
		read = func() ([]byte, error) { return term.ReadPassword(in) }
		defer warn("")
		defer term.Restore(in, echoing) //nolint:errcheck // the terminal has gone
	}
	typed, err := heeding(ctx, read)
	secret := strings.TrimSpace(string(typed))
	if secret == "" || len(typed) > maxSecret || strings.ContainsAny(secret, "\r\n") {
		return "", cmp.Or(err, errors.New("give the secret as one line."))
	}
	return databricks.Secret(secret), err
}

func renameConnection(c call) error {
	connection, err := c.Engine.Connection(c.args[0])
	if err == nil {
		connection, err = connection.Edited(c.args[1], connection.URL)
	}
	if err != nil {
		return err
	}
	flows, err := c.EditConnection(c.args[0], connection, "")
	if len(flows) > 0 {
		fmt.Println("Renamed in these flows: " + strings.Join(flows, ", "))
	}
	if err == nil {
		warn("Flow files outside the workspace keep the old name.")
	}
	return err
}

func testConnection(c call) error {
	connection, err := c.Engine.Connection(c.args[0])
	if err != nil {
		return err
	}
	for _, check := range c.Engine.TestConnection(c.ctx, connection, "") {
		if check.Err == nil {
			fmt.Println(check.Name + ": yes")
			continue
		}
		fmt.Printf("%s: no. %v\n", check.Name, check.Err)
		if !errors.Is(check.Err, databricks.ErrNoVolume) {
			err = fmt.Errorf("%s failed the test.", connection.Name)
		}
	}
	return cmp.Or(c.ctx.Err(), err)
}

func removeConnection(c call) error {
	users, err := c.FlowsUsing(c.args[0])
	if err == nil {
		err = c.RemoveConnection(c.args[0])
	}
	if err == nil && len(users) > 0 {
		warn("These flows use it, and cannot run until it is added again: " + strings.Join(users, ", "))
	}
	return err
}
