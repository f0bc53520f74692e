package flow

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	_ "time/tzdata" // a flow means the same on a machine with no zone files

	"mescla/engine/parameter"
)

// CheckZone returns why a name is not a flow's time zone, or nil.
func CheckZone(name string) error {
	if _, err := time.LoadLocation(name); err != nil || name == "Local" {
		return fmt.Errorf("%q is not a time zone. Use a name such as UTC or America/Sao_Paulo", name)
	}
	return nil
}

// CheckZoneSetting is CheckZone for a text that may hold a reference, which is not checked until it is replaced.
func CheckZoneSetting(text string) error {
	if strings.Contains(text, parameter.Mark) {
		return nil
	}
	return CheckZone(text)
}

// SystemZone returns the name of this computer's time zone. It is empty for UTC, and if the system does not say.
func SystemZone() string {
	name, set := os.LookupEnv("TZ")
	if !set {
		target, _ := filepath.EvalSymlinks("/etc/localtime")
		_, name, _ = strings.Cut(target, "zoneinfo/")
	}
	if CheckZone(name) != nil || strings.HasSuffix(name, "UTC") {
		return ""
	}
	return name
}
