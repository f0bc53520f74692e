package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func cacheCommand() *cobra.Command {
	show := func(c call) error {
		_, err := fmt.Printf("%.1f MB of parsed files\n", float64(c.Engine.CacheSize())/1e6)
		return err
	}
	return group("cache", "Show or clear the parsed files that make reruns fast",
		&cobra.Command{Use: "size", Short: "Show how much the cache holds", Example: "  mescla cache size", Args: cobra.NoArgs, RunE: inWorkspace(show)},
		&cobra.Command{Use: "clear", Short: "Remove all that no run is reading", Example: "  mescla cache clear", Args: cobra.NoArgs, RunE: inWorkspace(func(c call) error {
			c.Engine.ClearCache()
			return show(c)
		})})
}
