import { InBrowser } from './in-browser.jsx';
import { squares } from './squares.js';

export default async function Page() {
  return (
    <main>
      <p id="server">From the server: {await squares(4)}</p>
      <InBrowser />
    </main>
  );
}
