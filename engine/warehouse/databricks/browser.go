package databricks

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/oauth2"
)

// The public OAuth application that every workspace has, and the port that it may redirect to.
const (
	publicClientID = "databricks-cli"
	redirectPort   = "8020"
)

const (
	browserTimeout = 5 * time.Minute
	browserRemedy  = "Test the connection to sign in with the browser again"
)

// refreshLock keeps two sessions from spending one refresh token, which may work only once.
var refreshLock sync.Mutex

func (c Connection) browserConfig() *oauth2.Config {
	return &oauth2.Config{
		ClientID: cmp.Or(c.Address.ClientID, publicClientID), Endpoint: endpoint(c.Address),
		RedirectURL: "http://localhost:" + redirectPort, Scopes: []string{apiScope, "offline_access"},
	}
}

// browserCredentials opens the browser only when the saved refresh token is absent or rejected.
func (c Connection) browserCredentials(ctx context.Context) (*credentials, error) {
	token, err := c.refresh(ctx)
	if errors.Is(err, ErrSignIn) && c.OpenBrowser != nil {
		token, err = c.authorize(ctx)
	}
	return &credentials{token: token, renew: c.refresh, remedy: browserRemedy}, err
}

func (c Connection) refresh(ctx context.Context) (*oauth2.Token, error) {
	refreshLock.Lock()
	defer refreshLock.Unlock()
	saved, err := c.secrets().Get(c.secretKey())
	if err != nil {
		return nil, err
	}
	if saved == "" {
		return nil, problem(ErrSignIn, "you have not signed in to %s yet. Test the connection to sign in with the browser", c.Address.Host)
	}
	token, err := c.browserConfig().TokenSource(withSignInClient(ctx), &oauth2.Token{RefreshToken: string(saved)}).Token()
	if err != nil {
		return nil, oauthError(err, "Your sign-in has expired. "+browserRemedy)
	}
	return token, c.SaveSecret(Secret(token.RefreshToken))
}

func (c Connection) authorize(ctx context.Context) (*oauth2.Token, error) {
	config, state, verifier := c.browserConfig(), rand.Text(), oauth2.GenerateVerifier()
	answer, err := c.awaitRedirect(ctx, config.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier)), state)
	if err != nil {
		return nil, err
	}
	if answer.Get("code") == "" {
		return nil, problem(ErrSignIn, "the workspace answered %q. %s", answer.Get("error"), browserRemedy)
	}
	token, err := config.Exchange(withSignInClient(ctx), answer.Get("code"), oauth2.VerifierOption(verifier))
	if err != nil {
		return nil, oauthError(err, browserRemedy)
	}
	return token, c.SaveSecret(Secret(token.RefreshToken))
}

// awaitRedirect shows the page, and returns the query that the browser brings back with the same state.
func (c Connection) awaitRedirect(ctx context.Context, page, state string) (url.Values, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+redirectPort)
	if err != nil {
		return nil, problem(ErrSignIn, "port %s is in use, and the browser's answer comes to it. Finish the other sign-in, and try again", redirectPort)
	}
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != state {
			http.Error(w, "This is not the sign-in that Mescla is waiting for.", http.StatusBadRequest)
			return
		}
		_, _ = fmt.Fprintln(w, "You can close this page and go back to Mescla.")
		select {
		case answers <- r.URL.Query():
		default:
		}
	})}
	go func() { _ = server.Serve(listener) }()
	defer func() { // lets the page reach the browser
		brief, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = server.Shutdown(brief)
		_ = server.Close()
	}()
	if err := c.OpenBrowser(page); err != nil {
		return nil, problem(ErrSignIn, "the browser did not open (%v). Use a token or a service principal", err)
	}
	select {
	case answer := <-answers:
		return answer, nil
	case <-time.After(browserTimeout):
		return nil, problem(ErrSignIn, "the browser gave no answer in %s. %s", browserTimeout, browserRemedy)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
