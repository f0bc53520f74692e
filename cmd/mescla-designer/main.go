// Command mescla-designer is the desktop application.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"mescla/ui"
)

func main() {
	workspace := flag.String("workspace", "", "the workspace's folder (default $MESCLA_HOME, else your data folder)")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := ui.Run(ctx, *workspace)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
