import { Check } from "typebox/value";
import type { App } from "../../effects/api.ts";
import { RECEIPT_ENTRY, ReceiptSchema } from "../../persistence/receipt.ts";
import { still } from "../components/cached.ts";
import { renderReceipt } from "../components/receipt.ts";

export function showReceipts({ pi, settings }: App): void {
  pi.registerEntryRenderer(RECEIPT_ENTRY, ({ data }, { expanded }, theme) =>
    settings.current.ui.receipts && Check(ReceiptSchema, data)
      ? still((width) => renderReceipt(data, expanded, width, theme))
      : undefined,
  );
}
