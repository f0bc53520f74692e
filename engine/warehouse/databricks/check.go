package databricks

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
)

// Check is one finding of Connection.Test.
type Check struct {
	Name string
	// Err is nil if it holds, ErrNotChecked if an earlier check failed, and ErrNoVolume if there is nothing to check.
	Err error
}

// ErrNotChecked marks a check that could not be made.
var ErrNotChecked = errors.New("Not checked, because of the failure above")

// Test returns four checks: Reached, Signed in, Unity Catalog detected and Staging Volume writable.
func (c Connection) Test(ctx context.Context) []Check {
	checks := []Check{{"Reached", ErrNotChecked}, {"Signed in", ErrNotChecked}, {"Unity Catalog detected", ErrNotChecked}, {"Staging Volume writable", ErrNotChecked}}
	if checks[0].Err = c.reach(ctx); checks[0].Err != nil {
		return checks
	}
	session, err := c.Open(ctx)
	if checks[1].Err = err; err != nil {
		return checks
	}
	defer session.Close()
	checks[2].Err, checks[3].Err = session.detectUnityCatalog(ctx), session.probeVolume(ctx)
	return checks
}

// reach sends no credential, and takes any answer.
func (c Connection) reach(ctx context.Context) error {
	address, err := c.Address, c.Address.Validate()
	if err == nil && address.Host == "" {
		address, _, err = c.resolve(ctx)
	}
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, address.origin().String(), nil)
	if err != nil {
		return err
	}
	response, err := signInClient.Do(request)
	if err != nil {
		return cmp.Or(ctx.Err(), unreachable(err))
	}
	return response.Body.Close()
}

func (s *Session) detectUnityCatalog(ctx context.Context) error {
	obstacle, err := s.MergeObstacle(ctx)
	if obstacle != "" {
		return errors.New(obstacle)
	}
	return err
}

// MergeObstacle says why the connection is not one to Unity Catalog, or nothing if it is. It costs one statement.
func (s *Session) MergeObstacle(ctx context.Context) (string, error) {
	if !inUnityCatalog(s.address.Catalog) {
		return "The connection's catalog is " + s.address.Catalog + ", where tables cannot be merged into. Choose a catalog of Unity Catalog", nil
	}
	catalogs, err := s.Catalogs(ctx)
	// Every workspace shows samples.
	if err == nil && !slices.ContainsFunc(catalogs, func(name string) bool { return inUnityCatalog(name) && name != "samples" }) {
		return "The workspace shows no catalog of Unity Catalog, so tables cannot be merged into. Ask its administrator for one", nil
	}
	return "", err
}

func (s *Session) probeVolume(ctx context.Context) error {
	dir, err := s.address.StagingDir("test-" + rand.Text())
	if err != nil {
		return err
	}
	err = s.store(ctx, dir, []string{dir + "/probe"}, []content{bytesContent([]byte("Mescla"))})
	return cmp.Or(err, s.RemoveDir(ctx, dir))
}
