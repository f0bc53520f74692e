package databricks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// Connection is an address and the means to sign in to it.
type Connection struct {
	Address Address
	// ID tells this connection's saved secret from others'. It must outlive a rename.
	ID string
	// Secret, if set, is used in place of the saved token or client secret.
	Secret Secret
	// Secrets is the system's Keyring if nil.
	Secrets Secrets
	// OpenBrowser shows a sign-in page. If it is nil, a sign-in that needs the browser fails.
	OpenBrowser func(url string) error
	// OnStarting, if set, is called now and then while a stopped warehouse starts.
	OnStarting func()
}

// SaveSecret keeps the token or the client secret. It is good for this host and this way to sign in alone.
func (c Connection) SaveSecret(secret Secret) error { return c.secrets().Set(c.secretKey(), secret) }

// LoadSecret returns what SaveSecret kept, or the empty secret.
func (c Connection) LoadSecret() (Secret, error) { return c.secrets().Get(c.secretKey()) }

// ForgetSecret removes what SaveSecret or a sign-in in the browser kept.
func (c Connection) ForgetSecret() error { return c.secrets().Delete(c.secretKey()) }

// SharesSecret reports whether what one connection saves is what the other signs in with.
func (c Connection) SharesSecret(other Connection) bool { return c.secretKey() == other.secretKey() }

func (c Connection) secrets() Secrets {
	if c.Secrets == nil {
		return Keyring{}
	}
	return c.Secrets
}

func (c Connection) secretKey() string {
	return fmt.Sprintf("%s %s %s", c.ID, normalHost(c.Address.Host), cmp.Or(c.Address.Auth, AuthToken))
}

func (c Connection) savedSecret() (Secret, error) {
	if c.Secret != "" {
		return c.Secret, nil
	}
	return c.secrets().Get(c.secretKey())
}

// Open signs in and starts a session. It waits for a stopped warehouse to start.
func (c Connection) Open(ctx context.Context) (*Session, error) {
	address, signIn, err := c.resolve(ctx)
	if err != nil {
		return nil, err
	}
	session := newSession(address, newTransport(address, signIn, c.OnStarting))
	if err := session.connect(ctx); err != nil {
		_ = session.Close()
		return nil, err
	}
	return session, nil
}

// resolve finds the credentials, and fills in what the address leaves to a profile or the variables.
func (c Connection) resolve(ctx context.Context) (Address, *credentials, error) {
	address := c.Address
	address.Host = normalHost(address.Host)
	if err := address.Validate(); err != nil {
		return address, nil, err
	}
	switch address.Auth {
	case AuthBrowser:
		signIn, err := c.browserCredentials(ctx)
		return address, signIn, err
	case AuthProfile:
		return fromProfile(address)
	case AuthEnvironment:
		return fromEnvironment(address)
	}
	secret, err := c.savedSecret()
	switch {
	case secret != "" && address.Auth == AuthServicePrincipal:
		return address, principalCredentials(address, address.ClientID, secret), nil
	case secret != "":
		return address, tokenCredentials(secret), nil
	case err != nil && !errors.Is(err, ErrNoKeyring):
		return address, nil, err
	case address.Auth != AuthAutomatic:
		return address, nil, cmp.Or(err, fmt.Errorf("%w: no secret is saved for %s. Edit the connection and enter it", ErrSignIn, address.Host))
	}
	address, signIn, outsideErr := fromEnvironment(address)
	if outsideErr != nil && err != nil {
		return address, nil, fmt.Errorf("%w. %w", outsideErr, ErrNoKeyring)
	}
	return address, signIn, outsideErr
}
