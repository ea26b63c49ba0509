@import java.util.Map
@import org.trueup.engine.operations.VerifyReport
@import org.trueup.server.view.Page
@import org.trueup.server.view.Spell
@param Page page
@param VerifyReport report
@for(var target : report.targets().entrySet())
  !{var verified = target.getValue(); var found = verified.found();}
  <section>
    <h2>${target.getKey()}
      <span class="faint">${Spell.number(found.checked())} checked · ${Spell.number(found.missing())} missing · ${Spell.number(found.extra())} extra · ${Spell.number(found.different())} different · ${Spell.number(found.pending())} pending · ${Spell.number(verified.repaired())} repaired</span>
      @if(verified.remaining() > 0)@template.part.button(page, "/verify", "Repair", "primary", Map.of("name", target.getKey(), "repair", "true"))@endif
    </h2>
    @if(verified.error().isPresent())
      <p class="error">${verified.error().get().getMessage()}</p>
    @elseif(found.total() == 0 && found.pending() == 0)
      <p class="empty">It agrees with the ledger.</p>
    @endif
    <table>
      @for(var finding : found.first())
        <tr>
          <td>@template.part.key(finding.feed(), finding.key())</td>
          <td>@template.part.tag(finding.kind().toString())</td>
          <td class="wide">
            @if(!finding.repairable())<p class="faint">A repair leaves it as it is.</p>@endif
            @for(var field : finding.fields())
              <p><span class="faint">${field.field()} is</span> <del>@template.part.value(field.found())</del> <span class="faint">and should be</span> <ins>@template.part.value(field.expected())</ins></p>
            @endfor
          </td>
        </tr>
      @endfor
    </table>
  </section>
@endfor
@for(var skipped : report.skipped().entrySet())<p class="lead"><b>${skipped.getKey()}</b> was skipped: ${skipped.getValue()}</p>@endfor
