package app

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"maps"
	"os"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform"
)

func TestGatewaySettings_AreWholeOrNameWhatIsWrong(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, owner := range []string{"ours", "theirs"} {
		key, err := rsa.GenerateKey(rand.Reader, 2048)
		require.NoError(t, err)
		for file, der := range map[string][]byte{owner + ".key": x509.MarshalPKCS1PrivateKey(key), owner + ".pub": x509.MarshalPKCS1PublicKey(&key.PublicKey)} {
			require.NoError(t, os.WriteFile(file, base64.StdEncoding.AppendEncode(nil, der), 0o600))
		}
	}
	whole := map[string]string{
		"ALIPAY_APP_ID": "1", "ALIPAY_SELLER_ID": "2088", "ALIPAY_PRIVATE_KEY_FILE": "ours.key", "ALIPAY_PUBLIC_KEY_FILE": "theirs.pub",
		"WECHAT_APP_ID": "wx", "WECHAT_MERCHANT_ID": "1", "WECHAT_PRIVATE_KEY_FILE": "ours.key", "WECHAT_SERIAL": "A",
		"WECHAT_API_KEY": "0123456789abcdef0123456789abcdef", "WECHAT_PUBLIC_KEY_ID": "PUB_KEY_ID_1", "WECHAT_PUBLIC_KEY_FILE": "theirs.pub",
	}
	open := func(demo bool, changes map[string]string) (offered int, err error) {
		variables := maps.Clone(whole)
		maps.Copy(variables, changes)
		t.Run("", func(t *testing.T) {
			for name, value := range variables {
				t.Setenv("PETHOME_"+name, value)
			}
			var settings GatewaySettings
			_, parseErr := kong.Must(&settings, kong.DefaultEnvars("PETHOME")).Parse(nil)
			require.NoError(t, parseErr)
			gateways, box, openErr := openGateways(&platform.Platform{}, settings, "https://shop.example", demo, nil)
			assert.Nil(t, box)
			offered, err = len(gateways), openErr
		})
		return offered, err
	}

	none := map[string]string{"WECHAT_CERTIFICATE_FILES": ""}
	for name := range whole {
		none[name] = ""
		_, err := open(false, map[string]string{name: ""})
		assert.ErrorContains(t, err, "PETHOME_"+name)
	}
	for want, changes := range map[int]map[string]string{0: none, 2: nil} {
		offered, err := open(false, changes)
		require.NoError(t, err)
		assert.Equal(t, want, offered)
	}
	for name, wrong := range map[string]string{
		"ALIPAY_PUBLIC_KEY_FILE": "ours.pub", "WECHAT_PUBLIC_KEY_FILE": "ours.pub", "ALIPAY_PRIVATE_KEY_FILE": "pasted-key",
		"WECHAT_API_KEY": "too-short", "WECHAT_CERTIFICATE_FILES": "theirs.pub", "ALIPAY_QR_PRODUCT": "OTHER",
		"ALIPAY_ENDPOINT": "http://plain.example", "PAYMENT_RETURN_URL": "nowhere",
	} {
		_, err := open(false, map[string]string{name: wrong})
		require.ErrorContains(t, err, "PETHOME_"+name)
		assert.NotContains(t, err.Error(), wrong)
	}
	_, err := open(true, nil)
	assert.ErrorContains(t, err, "--demo")
}
