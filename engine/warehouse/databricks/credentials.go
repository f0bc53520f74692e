package databricks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// renewalMargin is how long before its end a token is replaced.
const renewalMargin = time.Minute

// apiScope covers both SQL and the Files API.
const apiScope = "all-apis"

// credentials hand out a bearer token, and renew it when it is about to end.
type credentials struct {
	renew  func(context.Context) (*oauth2.Token, error)
	remedy string // what to do when the workspace rejects the token

	lock  sync.Mutex
	token *oauth2.Token
}

func tokenCredentials(token Secret) *credentials {
	return &credentials{
		token:  &oauth2.Token{AccessToken: strings.TrimSpace(string(token))},
		remedy: "Make a new token in the workspace's settings, and put it in the old one's place",
	}
}

func principalCredentials(address Address, id string, secret Secret) *credentials {
	const remedy = "Check the service principal's client ID and secret, and that it belongs to this workspace"
	config := clientcredentials.Config{
		ClientID: id, ClientSecret: string(secret), Scopes: []string{apiScope},
		TokenURL: endpoint(address).TokenURL, AuthStyle: oauth2.AuthStyleInHeader,
	}
	return &credentials{remedy: remedy, renew: func(ctx context.Context) (*oauth2.Token, error) {
		token, err := config.Token(withSignInClient(ctx))
		return token, oauthError(err, remedy)
	}}
}

func (c *credentials) bearer(ctx context.Context) (string, error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.token == nil || !c.token.Expiry.IsZero() && time.Until(c.token.Expiry) < renewalMargin {
		token, err := c.renew(ctx)
		if err != nil {
			return "", err
		}
		c.token = token
	}
	return c.token.AccessToken, nil
}

func endpoint(address Address) oauth2.Endpoint {
	root := address.origin().String() + "/oidc/v1/"
	return oauth2.Endpoint{AuthURL: root + "authorize", TokenURL: root + "token", AuthStyle: oauth2.AuthStyleInParams}
}

// signInClient follows no redirect, which could carry a secret to another host.
var signInClient = &http.Client{
	Timeout:       30 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func withSignInClient(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, signInClient)
}

// oauthError leaves out the body of a rejection, which may repeat the request.
func oauthError(err error, remedy string) error {
	var refused *oauth2.RetrieveError
	switch {
	case err == nil:
		return nil
	case !errors.As(err, &refused):
		return unreachable(err)
	case refused.Response.StatusCode >= http.StatusInternalServerError || refused.Response.StatusCode == http.StatusTooManyRequests:
		return unreachable(errors.New(refused.Response.Status))
	}
	return problem(ErrSignIn, "the workspace answered %s. %s", cmp.Or(refused.ErrorCode, fmt.Sprint(refused.Response.StatusCode)), remedy)
}
