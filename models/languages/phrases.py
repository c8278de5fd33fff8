"""Words of other languages that tell something wherever they stand in a folded text, in the order of `vocabulary`."""

import re
import unicodedata


def _pattern(alternatives: str) -> re.Pattern[str]:
    return re.compile(unicodedata.normalize("NFKC", alternatives))


SEARCH = _pattern(
    r"\b(busca|búsqueda|pesquis|(durch)?such(e|en|begriff)\b|(re)?cherche|(ri)?cerca\b|(wy)?szuk|поиск|найти|искать"
    r"|\w+[dt][ae] ara(yın)?\b|telusuri|penelusuran|cari\b|tìm\b)|搜索|搜尋|検索|검색|खोज|بحث"
)
"""Not a bare Turkish "ara", which also means "call"."""
WRITE = _pattern(
    r"\b(escrib|introdu(cir|zca)|digit[ea]r?\b|escrev|eingeben|schreib|saisi[rs]|écri[rv]|scrivi|inserisci|wpisz|napisz"
    r"|введите|напи[сш]|yaz(ın)?\b|ketik|tulis|masukkan|nhập|viết)|输入|入力|입력|लिखें|डालें|اكتب|أدخل"
)
UNSAVED = _pattern(
    r"\b(descart|guarda[rd]|borrador|perderán?\b|salv(ar|are|[ao]s?|at[aeio])\b|rascunho|perdid[ao]s"
    r"|verw[eo]rfen|speichern|(un)?gespeichert|entwurf|verloren|enregistr|brouillon|perdu|modifications"
    r"|bozza|modifiche|odrzuc|(nie)?zapis[azy]|robocz|utrac|(не)?сохран|черновик|потерян|kayde[dt]|taslak"
    r"|değişiklik|(di|meny?|ter)?simpan|draf\b|buang|perubahan|lưu\b|nháp|thay đổi\?)"
    r"|保存|舍弃|放弃|草稿|丢失|破棄|下書き|失われ|저장|임시 ?보관|변경 ?사항"
    r"|सेव\s|ड्राफ़्ट|बदलाव|परिवर्तन|حفظ|محفوظ|مسودة|التغييرات"
)
"""In a dialog that asks whether to keep what was typed."""
CONSEQUENCE = _pattern(
    r"\b(elimin|borra[rd]|restablec|desinstal|pag(ar|o|amento)\b|compra|envia|permit[ai]r\b|exclu[ií]|apag[au]|remov"
    r"|redefin|(ge)?lösch|entfern|zurück(ge|zu)?setz|deinstall|(be)?zahl(en|ung)|kauf(en)?\b|(ge)?sende[nt]|zulassen|erlaub"
    r"|zugriff|zugreif|supprim|effac|réinitialis|désinstall|payer|paiement|ach[ea]t|envo[iy]|autoris|cancell[ai]"
    r"|rimuov|reimpost|disinstall|acquist|invia|consent[ei]|usu[nń]|wyczy|reset|odinstal|zapła|płatno|kup\b|wyśl"
    r"|wysł|zezw[oóa]l|удал|стер|сброс|оплат|купи|покупк|отправ|разреш|sil(in|mek|\b)|kaldır|sıfırla|ödem|satın"
    r"|gönder|izin|(di|meng)?hapus|(pem|mem)?bayar|beli\b|(di|meng)?k?irim|x(óa|oá)\b|đặt lại|gỡ\b|thanh toán|mua\b"
    r"|gửi|cho phép)"
    r"|删除|清除|清空|移除|重置|卸载|支付|付款|购买|发送|允许|削除|消去|リセット|アンインストール|支払|購入|送信|許可"
    r"|삭제|초기화|제거|결제|구매|전송|보내|허용|मिटा|हटा|रीसेट|अनइंस्टॉल|पेमेंट|भुगतान|खरीद|भेज|अनुमति"
    r"|حذف|محو|إزالة|إعادة (ال)?ضبط|إلغاء تثبيت|دفع|شراء|إرسال|سماح"
)
"""In a dialog that is about erasing, paying, sending or allowing, and so is no mere nag."""
DEAL = _pattern(
    r"\b(pedido|encomenda|reserv[ai]|suscripci|assinatura|cita\b|viaje|viagem|bestellung|buchung|abo(nnement)?\b|termin\b"
    r"|commande\b|réservation|rendez-vous|(tuo|dettagli) ordine|prenotazion|abbonament|zamówieni|rezerwacj|subskrypcj"
    r"|заказ|бронир|подписк|поездк|sipariş|rezervasyon|abonelik|pesanan|reservasi|langganan|đơn hàng|đặt (chỗ|phòng))"
    r"|订单|预订|预约|订阅|注文|予約|定期購入|주문|예약|구독|ऑर्डर|बुकिंग|सदस्यता|طلبك|تفاصيل الطلب|حجز|اشتراك"
)
"""In the title of a page about an order, a booking or a subscription."""
ALL = _pattern(
    r"\b(tod[oa]s?|tudo|alle[mnrs]?|tou(te?s?|s)|tutt[aeio]|wszystk\w+|вс(е|ё|ех|ем|еми|ю|я)|весь|tüm\w*|hep\w+|herkes\w*"
    r"|semua\w*|seluruh|tất cả|mọi|toàn bộ)\b|(?<![安完])全(?![屏画般局])"
    r"|所有|すべて|모두|모든|전체(?! ?화면)|सभी|सब(?:को)?(?!\S)|सारे|\b(?:ال|لل)?كل\b|جميع"
)
MAIN_SWITCH = (
    _pattern(
        r"(?:usar?|utilizar|utiliser|używaj|włącz|использовать|включить|gunakan|sử dụng|bật|استخدام(?: ميزة)?)"
        r" (?:(?:el|la|o|a|le|les|il|lo|i) |l')?(.+)"
    ),
    _pattern(r"(?:使用|启用|开启) ?(.+)"),
    _pattern(r"(.+?)(?: verwenden| aktivieren|(?:'\w+)? kullan| ?[をの]使用(?:する)?| 사용|(?: का)? इस्तेमाल करें)"),
)
"""As "Use Wi-Fi" is worded. The group is the name of its page."""
SECONDS = _pattern(
    r"(?i)\d+ ?(?:(?:se[gck](?:und\w+|ond[eio]s?)?|сек\w*|с"
    r"|sn|saniye|dtk|detik|giây|ث|ثوان\w*|ثانية)\b|秒|초|सेकंड)"
)
SPOKEN_TAB = _pattern(
    r"(?:pestaña|guia|tab|onglet|scheda|karta|вкладка|sekme|thẻ|タブ|탭|टैब|علامة التبويب)[:,]? ?"
    r"\d+ ?(?:de|von|sur|di|z|из|dari|trong(?: tổng số)?|من|/) ?\d+"
    r"|第 ?\d+ ?个标签,共 ?\d+ ?个|탭 \d+개 중 \d+번째|\d+ (?:का|में से) टैब \d+"
)
"""As in "Tab 2 of 4"."""
LIST_BREAK = re.compile("[,，、،] ?")
