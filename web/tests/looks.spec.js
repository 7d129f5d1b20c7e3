// Every screen, on every shape of window. `SCREENSHOTS=folder` keeps a picture of each.

import { audit } from "./audit.js";
import {
  PHONE,
  PHONE_ON_ITS_SIDE,
  WASD,
  chooseRules,
  finishedMatch,
  ratedMatch,
  click,
  press,
  recorded,
  see,
  started,
  test,
} from "./fixtures.js";

const WINDOWS = {
  desktop: { viewport: { width: 1280, height: 720 } },
  phone: { ...PHONE, colorScheme: "dark" },
  sideways: PHONE_ON_ITS_SIDE,
};

for (const [shape, options] of Object.entries(WINDOWS)) {
  test(`online screens are accessible and fit: ${shape}`, async ({ visitor }) => {
    const check = (page, name) => audit(page, `${shape}-${name}`);
    const ada = await visitor("/", options);
    await see(ada, "No public match");
    await check(ada, "home");
    await click(ada, "Race a friend");
    await check(ada, "rules");
    await chooseRules(ada, "Create room", { seed: recorded.seed, goal: 256 });
    const link = await ada.getByLabel("Invitation link").inputValue();
    await check(ada, "lobby");
    const bo = await visitor(link, options);
    await bo.getByLabel("Your name").fill("Wilhelmina Wollstonecraf");
    await check(bo, "invitation");
    await click(bo, "Join");
    await started(ada);
    await press(ada, recorded.inputs.slice(0, 100));
    await press(bo, "LDLDRD".repeat(10));
    await check(ada, "race");
    const tv = await visitor(`/tv?room=${link.slice(-6)}`, options);
    await started(tv);
    await check(tv, "tv");
    await click(ada, "Resign");
    await check(ada, "question");
    await click(ada, "Yes, resign");
    await click(bo, "Rematch");
    await see(ada, "Accept rematch");
    await check(ada, "result");
    await check(tv, "tv-result");
  });

  test(`replays, records and practice are accessible and fit: ${shape}`, async ({ visitor }) => {
    const { ada, bo } = await finishedMatch(visitor, options);
    const check = (name) => audit(bo, `${shape}-${name}`);
    await click(bo, "Replay");
    await click(bo, "Analyse");
    await see(bo, "The bot prefers");
    await check("replay");
    await ratedMatch(bo, ada);
    await see(bo, "earns nothing");
    await see(bo, "Rematch");
    await check("rated");
    for (const [address, text] of [
      ["me", "Won"],
      ["top", "Rank"],
      ["solo", "Hint"],
      ["?queue=blitz", "1 waiting"],
    ]) {
      await bo.goto(`/${address}`);
      await see(bo, text);
      await check(address.replace(/\W/g, ""));
    }
    await click(bo, "Practise meanwhile");
    await check("queue-practice");
    await bo.goto("/");
    await click(bo, "Race a bot");
    await click(bo, "Resign");
    await click(bo, "Yes, resign");
    await see(bo, "Harder");
    await check("bot-result");
  });

  test(`the duel is accessible and fits: ${shape}`, async ({ visitor }) => {
    const page = await visitor(`/duel?seed=${recorded.seed}`, options);
    await started(page);
    await press(page, recorded.inputs, WASD);
    await press(page, recorded.inputs.slice(0, 60));
    await audit(page, `${shape}-duel`);
    await click(page, "Tabletop");
    await audit(page, `${shape}-tabletop`);
    await press(page, recorded.inputs.slice(60));
    await see(page, "Rematch");
    await audit(page, `${shape}-tabletop-result`);
  });
}
