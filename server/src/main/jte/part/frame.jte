@import gg.jte.Content
@import org.trueup.server.view.Page
@param Page page
@param String title
@param boolean live
@param Content content
@template.part.document(title, body = @`
<a class="skip" href="#main">Skip to the content</a>
<div class="frame">
  <aside>
    <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="22" height="22">Trueup</a>
    <nav id="tabs" aria-label="Pages">
      @template.part.tab(title, "/", "Overview", "o")
      @template.part.tab(title, "/records", "Records", "k")
      @template.part.tab(title, "/runs", "Runs", "r")
      <span>Review</span>
      @template.part.tab(title, "/problems", "Problems", "p", page.standing().problems())
      @template.part.tab(title, "/held", "Held deletes", "h", page.standing().held().total())
      @template.part.tab(title, "/inbox", "Inbox", "i")
      @template.part.tab(title, "/verify", "Verify", "v")
      <span>System</span>
      @template.part.tab(title, "/configuration", "Configuration", "c")
      @template.part.tab(title, "/ledger", "Ledger", "l")
      @template.part.tab(title, "/audit", "Audit trail", "a")
    </nav>
    <form method="post" action="/sign-out">
      <input type="hidden" name="csrf" value="${page.proof()}">
      <span>${page.admin() ? "Admin" : "Read only"}</span>
      <button class="quiet">Sign out</button>
    </form>
  </aside>
  <div class="work">
    <header>
      <form role="search" action="/records">
        <input id="key" name="key" type="search" placeholder="Find a record by its key" aria-label="Find a record by its key" autocomplete="off" required>
        <kbd>/</kbd>
      </form>
      <span id="offline" class="tag bad" role="status" hidden>No answer from the server</span>
      <span class="faint">${page.configuration()}</span>
    </header>
    <main id="main" tabindex="-1" data-live="${live ? "true" : null}">
      @if(page.configurationError().isPresent())
        <section><p class="error" role="alert">${page.configurationError().get()}</p></section>
      @endif
      ${content}
    </main>
  </div>
</div>
`)
