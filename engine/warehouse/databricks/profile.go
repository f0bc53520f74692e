package databricks

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/ini.v1"
)

// profile is a section of ~/.databrickscfg, or the DATABRICKS_* variables, which have the same names.
type profile struct {
	source                      string // how a message names it
	host, warehouseID, clientID string
	token, clientSecret         Secret
}

func readProfile(source string, get func(name string) string) profile {
	return profile{
		source: source, host: get("host"), warehouseID: get("warehouse_id"), clientID: get("client_id"),
		token: Secret(get("token")), clientSecret: Secret(get("client_secret")),
	}
}

// fromEnvironment takes the variables' credentials, else a profile's.
func fromEnvironment(address Address) (Address, *credentials, error) {
	variables := readProfile("the DATABRICKS_* variables", func(name string) string {
		return strings.TrimSpace(os.Getenv("DATABRICKS_" + strings.ToUpper(name)))
	})
	if variables.token == "" && variables.clientSecret == "" {
		return fromProfile(address)
	}
	resolved, signIn, err := variables.apply(address)
	if err != nil && address.Host != "" {
		if resolved, signIn, profileErr := fromProfile(address); profileErr == nil {
			return resolved, signIn, nil
		}
	}
	return resolved, signIn, err
}

// fromProfile takes the named profile, else DEFAULT, else the only one for the address's host.
func fromProfile(address Address) (Address, *credentials, error) {
	file, path, err := loadProfiles()
	if err != nil {
		return address, nil, err
	}
	named := cmp.Or(address.Profile, os.Getenv("DATABRICKS_CONFIG_PROFILE"))
	var fitting []profile
	for _, section := range file.Sections() {
		values := section.KeysHash()
		found := readProfile("the profile "+section.Name(), func(name string) string { return values[name] })
		host, _ := found.hostName()
		fits := named == "" && host != "" && host == cmp.Or(address.Host, host)
		if section.Name() == named || fits && section.Name() == ini.DefaultSection {
			return found.apply(address)
		}
		if fits && address.Host != "" {
			fitting = append(fitting, found)
		}
	}
	switch {
	case named != "":
		return address, nil, fmt.Errorf("%w: %s has no profile %s. Add it, or choose another", ErrSignIn, path, named)
	case len(fitting) > 1:
		return address, nil, fmt.Errorf("%w: several profiles in %s are for %s. Name one in the connection", ErrSignIn, path, address.Host)
	case len(fitting) == 0:
		return address, nil, fmt.Errorf("%w: there are no credentials for %s. Save a token in the connection, set DATABRICKS_HOST and DATABRICKS_TOKEN, or add a profile to %s",
			ErrSignIn, cmp.Or(address.Host, "this connection"), path)
	}
	return fitting[0].apply(address)
}

// Profiles returns the names of the profiles in ~/.databrickscfg.
func Profiles() ([]string, error) {
	file, _, err := loadProfiles()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, section := range file.Sections() {
		if section.HasKey("host") {
			names = append(names, section.Name())
		}
	}
	return names, nil
}

func loadProfiles() (*ini.File, string, error) {
	path := cmp.Or(os.Getenv("DATABRICKS_CONFIG_FILE"), "~/.databrickscfg")
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, path, err
		}
		path = filepath.Join(home, rest)
	}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, path, err
	}
	file, err := ini.LoadSources(ini.LoadOptions{SpaceBeforeInlineComment: true}, text)
	if err != nil { // its text quotes the line, which may hold a token
		return nil, path, fmt.Errorf("%s cannot be read. Each line must be a [profile] or name = value", path)
	}
	return file, path, nil
}

func (p profile) hostName() (string, error) {
	text := p.host
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	parsed, err := url.Parse(text)
	switch {
	case err != nil || parsed.Host == "":
		return "", fmt.Errorf("%w: no host is named in %s, and a credential is sent only to the host named beside it. Add the host", ErrSignIn, p.source)
	case parsed.Scheme != "https" && !isLoopback(parsed.Host):
		return "", fmt.Errorf("%w in %s", errPlainHTTP, p.source)
	}
	return normalHost(parsed.Host), nil
}

// apply hands the profile's credentials only to the host that it names.
func (p profile) apply(address Address) (Address, *credentials, error) {
	host, err := p.hostName()
	if err != nil {
		return address, nil, err
	}
	if address.Host = cmp.Or(address.Host, host); address.Host != host {
		return address, nil, fmt.Errorf("%w: the credentials in %s are for %s, so they are not sent to %s. Give this connection its own", ErrSignIn, p.source, host, address.Host)
	}
	if address.Path == "" {
		address.Path = warehousesPath + p.warehouseID
	}
	if err := address.Validate(); err != nil {
		return address, nil, fmt.Errorf("%w. Give it in the connection, or a host and a warehouse ID in %s", err, p.source)
	}
	switch {
	case p.token != "" && p.clientSecret != "":
		return address, nil, fmt.Errorf("%w: both a token and a client secret are set in %s. Remove one", ErrSignIn, p.source)
	case p.token != "":
		return address, tokenCredentials(p.token), nil
	case p.clientID != "" && p.clientSecret != "":
		return address, principalCredentials(address, p.clientID, p.clientSecret), nil
	}
	return address, nil, fmt.Errorf("%w: neither a token nor a client ID with its secret is set in %s. Add one, or sign in with the browser", ErrSignIn, p.source)
}
