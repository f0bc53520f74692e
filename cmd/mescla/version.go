package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"mescla/assets"
)

// versionText names the commit too, if the program was built in a checkout.
func versionText() string {
	commit := ""
	if info, known := debug.ReadBuildInfo(); known {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				commit = fmt.Sprintf("commit %.12s, ", setting.Value)
			}
		}
	}
	return fmt.Sprintf("%s (%s%s, %s/%s)", assets.Version, commit, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print Mescla's version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { fmt.Println("mescla version", versionText()) },
	}
}
