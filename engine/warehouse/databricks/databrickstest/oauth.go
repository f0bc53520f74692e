package databrickstest

import (
	"crypto/rand"
	"maps"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"
)

type grantKind uint8

const (
	personalToken grantKind = iota + 1
	accessToken
	refreshToken
	authorizationCode
)

// grant is what a secret that the gateway handed out is good for.
type grant struct {
	kind      grantKind
	challenge string // of an authorizationCode
}

func (g *Gateway) issue(granted grant) string {
	g.lock.Lock()
	defer g.lock.Unlock()
	secret := rand.Text()
	g.grants[secret] = granted
	return secret
}

// redeem uses a secret up.
func (g *Gateway) redeem(secret string, expected grant) bool {
	g.lock.Lock()
	defer g.lock.Unlock()
	if g.grants[secret] != expected {
		return false
	}
	delete(g.grants, secret)
	return true
}

func (g *Gateway) accepts(token string) bool {
	g.lock.Lock()
	defer g.lock.Unlock()
	return g.grants[token].kind == personalToken || g.grants[token].kind == accessToken
}

// RevokeAccessTokens ends the OAuth access tokens, so that clients have to get new ones.
func (g *Gateway) RevokeAccessTokens() {
	g.lock.Lock()
	defer g.lock.Unlock()
	maps.DeleteFunc(g.grants, func(_ string, granted grant) bool { return granted.kind == accessToken })
}

// serveAuthorize consents at once.
func (g *Gateway) serveAuthorize(w http.ResponseWriter, r *http.Request) {
	answer := url.Values{"state": {r.FormValue("state")}, "code": {g.issue(grant{authorizationCode, r.FormValue("code_challenge")})}}
	http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
}

// serveToken hands out access tokens so brief that clients keep renewing them, and refresh tokens that work once.
func (g *Gateway) serveToken(w http.ResponseWriter, r *http.Request) {
	granted, refreshes := false, true
	switch r.FormValue("grant_type") {
	case "client_credentials":
		id, secret, _ := r.BasicAuth()
		granted, refreshes = id == g.ClientID && secret == g.ClientSecret, false
	case "authorization_code":
		granted = g.redeem(r.FormValue("code"), grant{authorizationCode, oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier"))})
	case "refresh_token":
		granted = g.redeem(r.FormValue("refresh_token"), grant{kind: refreshToken})
	}
	if !granted {
		reply(w, http.StatusBadRequest, map[string]string{"error": "invalid_grant"})
		return
	}
	token := oauth2.Token{AccessToken: g.issue(grant{kind: accessToken}), TokenType: "Bearer", ExpiresIn: 30}
	if refreshes {
		token.RefreshToken = g.issue(grant{kind: refreshToken})
	}
	reply(w, http.StatusOK, token)
}
