// The app's forms send what is on the screen, and keep what was typed.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { signIn } from "./support/api.js";
import { browse, holdRequests, openDialog, press, see } from "./support/app.js";
import { startServer } from "./support/server.js";

test("the app's forms", async (t) => {
  const url = await startServer(t, { PETHOME_RATE_LIMIT_FACTOR: "1000" });
  const manager = await signIn(url, "manager");
  const customer = await signIn(url, "customer");
  const storeId = (await manager.ask("{ viewer { memberships { store { id } } } }")).viewer.memberships[0].store.id;

  await t.test("let a pet be completed where it is booked, less a vaccination that was removed", async (t) => {
    const { serviceCreate } = await manager.ask(
      `mutation ($storeId: ID!) {
        serviceCreate(input: {storeId: $storeId, name: "Dip", price: "40.00", minutes: 30, rates: [{upToGrams: 5000, price: "30.00", minutes: 20}]}) {
          service { id } userErrors { message }
        }
      }`,
      { storeId },
    );
    await customer.ask(`mutation {
      petProfileCreate(input: {name: "Bean", species: DOG, vaccinations: [{name: "A", givenOn: "2020-01-01"}, {name: "B", givenOn: "2020-02-02"}]}) {
        userErrors { message }
      }
    }`);
    await browse(t, url, "customer", async (page) => {
      await page.goto(`/services/${serviceCreate.service.id}`);
      await page.getByLabel("Day").fill(new Date(Date.now() + 30 * 86_400_000).toISOString().slice(0, 10));
      await page.getByLabel("Pet", { exact: true }).selectOption("Bean");
      await page.getByText("Add Bean's weight first.").waitFor();
      await openDialog(page, "Edit the pet");
      await page.getByLabel("Weight in kg").fill("4.2");
      await page.getByRole("button", { name: "Remove this vaccination" }).first().click();
      await press(page, "Confirm");
      await page.getByRole("dialog").waitFor({ state: "hidden" });
      await page.getByRole("group", { name: "Time" }).getByRole("button").first().click();
      await see(page, "¥30.00");
    });
    const { viewer } = await customer.ask("{ viewer { petProfiles { name vaccinations { name givenOn } } } }");
    const bean = viewer.petProfiles.find((/** @type {any} */ { name }) => name === "Bean");
    assert.deepEqual(bean.vaccinations, [{ name: "B", givenOn: "2020-02-02" }]);
  });

  await t.test("keep an order's note while its quote is refused", async (t) => {
    const { petCreate } = await manager.ask(
      `mutation ($storeId: ID!) {
        petCreate(input: {storeId: $storeId, name: "Pip", species: CAT, price: "77.00"}) { pet { id } userErrors { message } }
      }`,
      { storeId },
    );
    await customer.ask(
      `mutation ($petId: ID) {
        cartClear { userErrors { message } }
        cartAdd(input: {petId: $petId}) { userErrors { message } }
        addressCreate(input: {name: "Mei", phone: "13800138000", region: "Chengdu", detail: "52 Furong Street"}) { userErrors { message } }
      }`,
      { petId: petCreate.pet.id },
    );
    await browse(t, url, "customer", async (page) => {
      await page.goto(`/cart/${storeId}`);
      const note = page.getByLabel("Note for the store");
      await note.fill("After six");
      await page.getByLabel("Deliver to Mei").check();
      await note.waitFor({ state: "hidden" });
      await page.getByLabel("Pick up at").check();
      await note.waitFor();
      assert.equal(await note.inputValue(), "After six");
    });
  });

  await t.test("check a file again when an option changed during its check", (t) =>
    browse(t, url, "manager", async (page) => {
      await page.goto(`/store/${storeId}/catalogue/import`);
      const buffer = Buffer.from("SKU,Name,Price,Stock\nBELL,Brass Bell,8.50,7\n");
      await page.getByLabel("File", { exact: true }).setInputFiles({ name: "goods.csv", mimeType: "text/csv", buffer });
      const release = await holdRequests(page);
      await press(page, "Check the file");
      const busy = page.locator("button[type=submit][data-loading]");
      await busy.waitFor();
      await page.getByLabel("Stocktake").check();
      release();
      await busy.waitFor({ state: "detached" });
      await press(page, "Check the file");
      await see(page, "The file is good");
    }),
  );
});
