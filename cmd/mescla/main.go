// Command mescla checks, previews and runs flows without a display.
package main

import "os"

func main() { os.Exit(execute(interruptible())) }
