package connections

import (
	"cmp"
	"crypto/rand"
	"errors"
	"strings"

	"mescla/engine"
	"mescla/engine/warehouse/databricks"
)

// A draft is a connection as it is being edited. Drafts compare with ==.
type draft struct {
	id         string
	savedAs    string // the name that it has in the workspace; empty for a new one
	name       string
	production bool

	isFile bool
	path   string

	address databricks.Address
	saved   databricks.Address
	secret  databricks.Secret // newly typed; the saved one is never read back
}

func newDraft(isFile bool) draft {
	return draft{id: rand.Text(), isFile: isFile, address: databricks.Address{Auth: databricks.AuthToken}}
}

func draftOf(c engine.Connection) draft {
	d := draft{id: c.ID, savedAs: c.Name, name: c.Name, production: c.Production}
	if path, isFile := c.File(); isFile {
		d.isFile, d.path = true, path
	}
	d.address, _ = c.Address()
	d.saved = d.address
	return d
}

func (d draft) builtIn() bool { return d.savedAs == engine.Local }

// keepsSecret reports whether a secret that was saved earlier still serves: each is for one host and one way to sign in.
func (d draft) keepsSecret() bool {
	return d.savedAs != "" && databricks.Connection{Address: d.saved}.SharesSecret(databricks.Connection{Address: d.tidyAddress()})
}

// paste fills in what a URL says, and keeps what it does not. It reports whether the URL held a secret.
func (d *draft) paste(url string) (bool, error) {
	address, secret, err := databricks.ParseAddress(url)
	if err != nil {
		return false, err
	}
	old := d.address
	if secret != "" && old.Auth != databricks.AuthAutomatic {
		old.Auth = databricks.AuthToken
	}
	if address.Host != old.Host && old.Host != "" { // a secret typed for one workspace must not go to another
		d.secret = ""
	}
	address.Catalog, address.Schema, address.Volume = cmp.Or(address.Catalog, old.Catalog), cmp.Or(address.Schema, old.Schema), cmp.Or(address.Volume, old.Volume)
	address.Auth, address.ClientID, address.Profile = cmp.Or(address.Auth, old.Auth), cmp.Or(address.ClientID, old.ClientID), cmp.Or(address.Profile, old.Profile)
	d.address, d.secret = address, cmp.Or(secret, d.secret)
	return secret != "", nil
}

// connection returns what would be saved, without the fields that the way to sign in has no use for.
func (d draft) connection() (engine.Connection, databricks.Secret, error) {
	name := strings.TrimSpace(d.name)
	if name == "" {
		return engine.Connection{}, "", errors.New("give the connection a name. Flows refer to it by that.")
	}
	url, err := d.url()
	if err != nil {
		return engine.Connection{}, "", err
	}
	secret := databricks.Secret(strings.TrimSpace(string(d.secret)))
	if d.isFile || !d.address.Auth.TakesSecret() {
		secret = ""
	} else if secret == "" && d.address.Auth != databricks.AuthAutomatic && !d.keepsSecret() {
		return engine.Connection{}, "", errors.New("enter the token or the client secret. One that was saved serves only its own host and way to sign in.")
	}
	connection, err := engine.Connection{ID: d.id, Production: d.production}.Edited(name, url)
	return connection, secret, err
}

func (d draft) url() (string, error) {
	if path := strings.TrimSpace(d.path); d.isFile && path == "" {
		return "", errors.New("choose the DuckDB file. One that does not exist is made by the first write.")
	} else if d.isFile {
		return engine.DuckDBScheme + path, nil
	}
	return d.tidyAddress().String(), d.tidyAddress().Validate()
}

func (d draft) tidyAddress() databricks.Address {
	a := d.address
	for _, field := range []*string{&a.Host, &a.Path, &a.Catalog, &a.Schema, &a.Volume, &a.ClientID, &a.Profile} {
		*field = strings.TrimSpace(*field)
	}
	a.Host = strings.TrimSuffix(strings.TrimPrefix(a.Host, "https://"), "/")
	if a.Path != "" {
		a.Path = "/" + strings.Trim(a.Path, "/")
	}
	if a.Auth != databricks.AuthProfile {
		a.Profile = ""
	}
	if a.Auth != databricks.AuthServicePrincipal && a.Auth != databricks.AuthBrowser {
		a.ClientID = ""
	}
	return a
}

// A signIn describes a way to sign in.
type signIn struct {
	auth        databricks.Auth
	label, help string
}

var signIns = []signIn{
	{databricks.AuthToken, "Personal access token", "The token is kept in the system's keyring."},
	{databricks.AuthBrowser, "Browser (OAuth)", "Test opens the sign-in page. You then stay signed in."},
	{databricks.AuthServicePrincipal, "Service principal (OAuth)", "The client secret is kept in the system's keyring."},
	{databricks.AuthProfile, "Profile in ~/.databrickscfg", "The profile may also give the host and the warehouse."},
	{databricks.AuthEnvironment, "DATABRICKS_* variables", "DATABRICKS_HOST with _TOKEN, or with _CLIENT_ID and _CLIENT_SECRET."},
	{databricks.AuthAutomatic, "Automatic", "A saved token, else the variables, else a profile for this host."},
}
