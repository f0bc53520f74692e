package databrickstest

import (
	"sync"

	"mescla/engine/warehouse/databricks"
)

// Secrets stands in for the system's keyring, in memory. The zero value is empty.
type Secrets struct{ kept sync.Map }

// Get implements databricks.Secrets.
func (s *Secrets) Get(key string) (databricks.Secret, error) {
	kept, _ := s.kept.Load(key)
	secret, _ := kept.(databricks.Secret)
	return secret, nil
}

// Set implements databricks.Secrets.
func (s *Secrets) Set(key string, secret databricks.Secret) error {
	s.kept.Store(key, secret)
	return nil
}

// Delete implements databricks.Secrets.
func (s *Secrets) Delete(key string) error {
	s.kept.Delete(key)
	return nil
}
