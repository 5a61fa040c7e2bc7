// Other people's clients drive the sandbox, in case ours shares a mistake with it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import process from "node:process";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { AlipaySdk } from "alipay-sdk";
import wechatpay from "wechatpay-axios-plugin";

const { Aes, Formatter, Rsa, Wechatpay } = /** @type {any} */ (wechatpay);

// alipay-sdk writes the host's time, which Alipay reads as Beijing's.
process.env.TZ = "Asia/Shanghai";

/** @type {{ headers: import("node:http").IncomingHttpHeaders, body: string }[]} */
const notifications = [];
const merchant = createServer(async (request, response) => {
  notifications.push({ headers: request.headers, body: await text(request) });
  response.end("success");
});
const standalone = spawn("go", ["run", "./internal/payment/sandbox/standalone"], {
  cwd: new URL("..", import.meta.url),
  stdio: ["pipe", "pipe", "inherit"],
});
/** @type {Record<string, string>} */
let sandbox;
let notifyUrl = "";

before(async () => {
  await once(merchant.listen(0, "127.0.0.1"), "listening");
  notifyUrl = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (merchant.address()).port}/notify`;
  const { value } = await createInterface(standalone.stdout)[Symbol.asyncIterator]().next();
  sandbox = JSON.parse(value ?? assert.fail("The sandbox did not start."));
  // Without an address, both clients would call the real gateways.
  for (const address of [sandbox.url, sandbox.alipayEndpoint]) assert.match(address, /^http:\/\/127\.0\.0\.1:/);
});

after(() => {
  standalone.stdin.end();
  merchant.close();
  merchant.closeAllConnections();
});

/** @param {string} link */
async function pay(link) {
  assert.match(await (await fetch(link)).text(), /¥19\.90/);
  assert.equal((await fetch(link, { method: "POST" })).status, 200);
  return notifications.pop() ?? assert.fail("No notification came.");
}

test("alipay-sdk pays, refunds and closes, and verifies what the sandbox signs", async () => {
  const { alipayAppId: appId, alipayEndpoint: gateway, privateKey, publicKey: alipayPublicKey } = sandbox;
  const sdk = new AlipaySdk({ appId, gateway, privateKey, alipayPublicKey, camelcase: false });
  /** @type {(method: string, bizContent: object, more?: object) => Promise<Record<string, any>>} */
  const call = (method, bizContent, more) => sdk.exec(`alipay.trade.${method}`, { bizContent, ...more }, { validateSign: true });
  const goods = { subject: "猫粮 + 100% tuna", total_amount: "19.90" };
  /** @type {(method: string, out_trade_no: string, product_code: string) => string} */
  const page = (method, out_trade_no, product_code) =>
    sdk.pageExecute(`alipay.trade.${method}`, "GET", { bizContent: { ...goods, out_trade_no, product_code }, notifyUrl });

  const links = {
    qr: (await call("precreate", { ...goods, out_trade_no: "qr" }, { notifyUrl })).qr_code,
    desktop: page("page.pay", "desktop", "FAST_INSTANT_TRADE_PAY"),
    phone: page("wap.pay", "phone", "QUICK_WAP_WAY"),
  };
  for (const [out_trade_no, link] of Object.entries(links)) {
    assert.equal((await call("query", { out_trade_no })).sub_code, "ACQ.TRADE_NOT_EXIST");
    const form = Object.fromEntries(new URLSearchParams((await pay(link)).body));
    assert.ok(sdk.checkNotifySignV2(form));
    assert.ok(!sdk.checkNotifySignV2({ ...form, total_amount: "0.01" }));
    assert.deepEqual([form.out_trade_no, form.total_amount, form.seller_id], [out_trade_no, "19.90", sandbox.alipaySellerId]);
    assert.equal((await call("query", { out_trade_no })).trade_status, "TRADE_SUCCESS");
  }

  const refund = { out_trade_no: "qr", out_request_no: "back" };
  assert.equal((await call("refund", { ...refund, refund_amount: "5.00" })).fund_change, "Y");
  assert.equal((await call("refund", { ...refund, refund_amount: "5.00" })).fund_change, "N");
  assert.equal((await call("fastpay.refund.query", refund)).refund_status, "REFUND_SUCCESS");

  assert.equal((await fetch(page("page.pay", "left", "FAST_INSTANT_TRADE_PAY"))).status, 200);
  assert.equal((await call("close", { out_trade_no: "left" })).code, "10000");
  assert.equal((await call("query", { out_trade_no: "left" })).trade_status, "TRADE_CLOSED");
});

test("wechatpay-axios-plugin pays, refunds and closes, and opens the sandbox's notifications", async () => {
  const { wechatMerchantId: mchid, wechatSerial: serial, wechatPublicKeyId: keyId, privateKey, publicKey } = sandbox;
  const client = new Wechatpay({ mchid, serial, privateKey, certs: { [keyId]: publicKey }, baseURL: sandbox.url, proxy: false });
  /** @type {(path: string, content: object) => Promise<any>} */
  const post = async (path, content) => (await client.chain(`v3/${path}`).post(content)).data;
  /** @type {(path: string, params?: object) => Promise<any>} */
  const get = async (path, params) => (await client.chain(`v3/${path}`).get({ params })).data;
  /** @param {string} number */
  const stateOf = async (number) => (await get(`pay/transactions/out-trade-no/${number}`, { mchid })).trade_state;
  const goods = { appid: sandbox.wechatAppId, mchid, description: "猫粮", notify_url: notifyUrl, amount: { total: 1990 } };
  const scene_info = { payer_client_ip: "192.0.2.1", h5_info: { type: "Wap" } };

  const links = {
    desktop1: (await post("pay/transactions/native", { ...goods, out_trade_no: "desktop1" })).code_url,
    phone1: (await post("pay/transactions/h5", { ...goods, out_trade_no: "phone1", scene_info })).h5_url,
  };
  for (const [number, link] of Object.entries(links)) {
    assert.equal(await stateOf(number), "NOTPAY");
    const { headers, body } = await pay(link);
    const signed = Formatter.response(headers["wechatpay-timestamp"], headers["wechatpay-nonce"], body);
    assert.equal(headers["wechatpay-serial"], keyId);
    assert.ok(Rsa.verify(signed, headers["wechatpay-signature"], publicKey));
    const { ciphertext, nonce, associated_data } = JSON.parse(body).resource;
    const trade = JSON.parse(Aes.AesGcm.decrypt(ciphertext, sandbox.apiV3Key, nonce, associated_data));
    assert.deepEqual([trade.out_trade_no, trade.amount.total, trade.mchid], [number, 1990, mchid]);
    assert.equal(await stateOf(number), "SUCCESS");
  }

  const amount = { refund: 500, total: 1990, currency: "CNY" };
  let refund = await post("refund/domestic/refunds", { out_trade_no: "phone1", out_refund_no: "back", amount });
  for (let tries = 0; refund.status === "PROCESSING" && tries < 100; tries++) {
    await sleep(200);
    refund = await get("refund/domestic/refunds/back");
  }
  assert.deepEqual([refund.status, refund.amount.refund, await stateOf("phone1")], ["SUCCESS", 500, "REFUND"]);

  await post("pay/transactions/native", { ...goods, out_trade_no: "unpaid1" });
  await post("pay/transactions/out-trade-no/unpaid1/close", { mchid });
  assert.equal(await stateOf("unpaid1"), "CLOSED");
});
