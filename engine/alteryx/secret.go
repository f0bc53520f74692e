package alteryx

import (
	"strings"

	"mescla/engine/lazy"
)

const (
	secretWords = `passw|pwd|passphrase|secret|token|credential|authoriz|api_?-? ?key|access_?key|account_?key|private_?key`
	removed     = "(removed)"
	// maxShown bounds the settings that a placeholder keeps.
	maxShown = 16 << 10
)

var (
	secretName = lazy.Regexp(`(?i)` + secretWords + `|^pass$`)
	// secretPart finds a secret in a connection string, a URL or a header.
	secretPart = lazy.Regexp(`(?i)((?:` + secretWords + `)\w*["']?\s*[=:]\s*)(?:\{(?:[^}]|\}\})*\}|"[^"]*"|'[^']*'|[^;\r\n]+)|(://[^/:@\s]*:)[^/\s]*@|(\b(?:oci|ora):[^/\s]*/)\S*@|(\bbearer\s+)\S+|__EncPwd\d+__`)
)

func withoutSecrets(text string) string {
	return secretPart().ReplaceAllString(text, "$1$2$3$4"+removed)
}

// shown lists settings for a person to read, one to a line, and leaves out whatever may be a secret.
func (e *element) shown() string {
	var out strings.Builder
	if e != nil {
		for _, child := range e.children {
			child.show(&out, "")
		}
	}
	return strings.TrimSpace(out.String())
}

func (e *element) show(out *strings.Builder, indent string) {
	if out.Len() > maxShown {
		return
	}
	line, secret := e.name, secretName().MatchString(e.name) || secretName().MatchString(e.at("Name").value())
	for _, a := range e.attributes {
		if secret = secret || strings.EqualFold(a.name, "name") && secretName().MatchString(a.value); !secretName().MatchString(a.name) && a.value != "" {
			line += " " + a.name + "=" + withoutSecrets(a.value)
		}
	}
	if secret {
		out.WriteString(indent + e.name + ": " + removed + "\n")
		return
	} else if text := strings.TrimSpace(e.content); text != "" {
		line += ": " + withoutSecrets(text)
	}
	out.WriteString(indent + strings.ToValidUTF8(line[:min(len(line), maxShown)], "") + "\n")
	for _, child := range e.children {
		child.show(out, indent+"  ")
	}
}
