package databricks

import (
	"errors"
	"fmt"
	"io"

	"github.com/zalando/go-keyring"
)

// Secret is a token or a client secret. It prints and encodes as a mask.
type Secret string

const mask = "[secret]"

// Format implements fmt.Formatter.
func (Secret) Format(out fmt.State, _ rune) { _, _ = io.WriteString(out, mask) }

// MarshalText implements encoding.TextMarshaler.
func (Secret) MarshalText() ([]byte, error) { return []byte(mask), nil }

// Secrets keeps secrets between runs.
type Secrets interface {
	// Get returns the empty secret for an unknown key.
	Get(key string) (Secret, error)
	Set(key string, secret Secret) error
	// Delete accepts an unknown key.
	Delete(key string) error
}

// ErrNoKeyring says that secrets can be neither saved nor read.
var ErrNoKeyring = errors.New("This computer has no keyring that Mescla can open, so it cannot keep a secret. " +
	"Set DATABRICKS_HOST and DATABRICKS_TOKEN, or use a profile in ~/.databrickscfg")

const keyringService = "Mescla"

// Keyring keeps secrets in the system's keyring.
type Keyring struct{}

// Get implements Secrets.
func (Keyring) Get(key string) (Secret, error) {
	text, err := keyring.Get(keyringService, key)
	return Secret(text), keyringError(err)
}

// Set implements Secrets.
func (Keyring) Set(key string, secret Secret) error {
	return keyringError(keyring.Set(keyringService, key, string(secret)))
}

// Delete implements Secrets.
func (Keyring) Delete(key string) error { return keyringError(keyring.Delete(keyringService, key)) }

func keyringError(err error) error {
	switch {
	case err == nil || errors.Is(err, keyring.ErrNotFound):
		return nil
	case errors.Is(err, keyring.ErrSetDataTooBig):
		return errors.New("The secret is too long for the system's keyring. Use the DATABRICKS_* variables or a profile in ~/.databrickscfg")
	}
	return fmt.Errorf("%w (%w)", ErrNoKeyring, err)
}
