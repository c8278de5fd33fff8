"""Android's stock words in other languages, under the English word that each stands for.

An entry is a regular expression for a whole label. Each meaning lists them in the order es, pt, de, fr, it, pl, ru,
tr, id, vi, zh, ja, ko, hi, ar. A word that has two meanings stands under both, as 关闭 does under "close" and "off".
"turn off" has only the words that also mean "close".
"""

STOCK_WORDS = {
    "not now": "ahora no|agora não|nicht jetzt|jetzt nicht|pas maintenant|non ora|non adesso|nie teraz|не сейчас"
    "|şimdi değil|lain kali|jangan sekarang|không phải (bây giờ|lúc này)|以后再说|暂不|今はしない|अभी नहीं|ليس الآن",
    "no thanks": "no,? gracias|não,? obrigad[oa]|nein,? danke|non,? merci|no,? grazie|nie,? dzięk(uję|i)"
    "|нет,? спасибо|hay[ıi]r,? teşekkürler|tidak,? terima kasih|không,? c[ảá]m ơn|不用了|不(了|用)?,谢谢|結構です"
    "|괜찮습니다|नहीं,? धन्यवाद|لا،? شكرا",
    "later": "(recordar(me)? |quizás? )?más tarde|(lembrar |talvez )?mais tarde|(vielleicht )?später( erinnern)?"
    "|(me le rappeler |peut-être )?plus tard|(forse )?più tardi|ricordamelo (dopo|più tardi)"
    "|(przypomnij (mi )?|może )?później|(напомнить )?позже|(belki )?daha sonra|(daha )?sonra hatırlat"
    "|(ingatkan saya )?nanti( saja)?|để sau|nhắc tôi sau|稍后(再说|提醒我)?|下次再说|(後|あと)で(行う|通知)?"
    "|나중에( 알림| 하기)?|बाद में( याद दिलाएं)?|(تذكيري |ربما )?لاحقا",
    "close": "cerrar|fechar|schließen|fermer|chiudi|zamknij|закрыть|kapat|tutup|đóng|关闭|閉じる|닫기|बंद करें|إغلاق",
    "dismiss": "dispensar|खारिज करें",
    "turn off": "kapat|关闭|बंद करें",
    "cancel": "cancelar|abbrechen|annuler|annulla|anuluj|отмен(а|ить)|İptal|vazgeç|batal(kan)?|h(ủy|uỷ)( bỏ)?|取消"
    "|キャンセル|취소|रद्द करें|अभी नहीं|रहने दें|إلغاء",
    "discard": "descartar|verwerfen|abandonner|ignora|odrzuć|не сохранять|yok ?say|buang|loại bỏ|舍弃|破棄|छोड़ें|تجاهل",
    "ok": "aceptar|ок|tamam|oke|确定|확인|ठीक है|حسنا|موافق",
    "navigate up": "desplazarse hacia arriba|navegar (hacia arriba|para cima)|nach oben( navigieren)?"
    "|parcourir vers le haut|revenir en haut de la page|remonter|vai in alto|torna indietro|przejdź wyżej"
    "|перейти вверх|наверх|yukarı git|(navigasi|kembali) ke atas|điều hướng lên( trên)?|di chuyển lên"
    "|chuyển lên trên|转到上一层级|向上导航|上へ移動|前に戻る|위로 (탐색|이동)|ऊपर जाएं|वापस जाएं"
    "|(التنقل|الانتقال) إلى أعلى",
    "back": "atrás|volver|voltar|zurück|retour|(torna )?indietro|wstecz|wróć|(вернуться )?назад|geri( dön| git)?"
    "|kembali|quay lại|返回|戻る|뒤로( 가기| 이동)?|वापस जाएं|(ال)?رجوع",
    "more options": "más opciones|mais opções|(weitere|mehr) optionen|plus d'options|autres options|altre opzioni"
    "|więcej opcji|ещ[её]|другие (настройки|параметры)|diğer seçenekler|opsi lain(nya)?|t(ùy|uỳ) chọn khác"
    "|更多选项|その他のオプション|옵션 더보기|추가 옵션|(ज़्यादा|अधिक) विकल्प|خيارات (إضافية|أكثر)|(ال)?مزيد من الخيارات",
    "more": "más|mais|mehr|altro|więcej|ещ[её]|daha fazla|diğer|selengkapnya|lainnya|更多|その他|더 ?보기|المزيد",
    "show more": "(ver|mostrar) (más|mais)|mehr anzeigen|(afficher|voir) plus|mostra altro|pokaż więcej"
    "|показать (больше|ещ[её])|daha fazla göster|lihat lainnya|(lihat|tampilkan) lebih banyak|(xem|hiện) thêm"
    "|(查看|显示)更多|もっと見る|더 ?보기|(ज़्यादा|और) (देखें|दिखाएं)|عرض المزيد",
    "see all": "(ver|mostrar) (tod[oa]s?|tudo)|alle (anzeigen|ansehen)|tout (afficher|voir)"
    "|(mostra|visualizza|vedi) tutt[oie]|(pokaż|zobacz|wyświetl) wszystk(ie|o)|(показать|посмотреть) все"
    "|tümünü (göster|görüntüle)|(lihat|tampilkan) semua|(xem|hiển thị|hiện) tất cả|查看全部|全部显示|すべて表示"
    "|(모두|전체) (보기|표시)|सभी (देखें|दिखाएं)|عرض الكل",
    "advanced": "((ajustes|opciones|configuración) )?avanzad[oa]s?|avançad[oa]s?|erweitert|((paramètres|options) )?"
    "avancée?s?|avanzat[eo]|zaawansowane|дополнительн(о|ые( настройки)?)|расширенные настройки|gelişmiş|lanjutan"
    "|nâng cao|高级|詳細設定|고급|ऐडवांस|अतिरिक्त सेटिंग|बेहतर सेटिंग|(إعدادات|خيارات) متقدمة|متقدم",
    "on": "(activad|habilitad|ativad|ligad)[oa]s?|an|ein|aktiviert|activée?s?|attiv(at)?[oaie]|włączon[oaey]|wł"
    "|включен[оаы]?|вкл|aç[ıi]k|etkin|aktif|diaktifkan|(đang |đã )?bật|已?(开启|启用)|开"
    "|オン|有効|사용( 중| 설정됨)?|켜짐|चालू( हैं?)?|(الميزة )?مفعلة?|تفعيل",
    "off": "(desactivad|inhabilitad|desativad|desligad)[oa]s?|aus|deaktiviert|désactivée?s?|disattiv(at)?[oaie]"
    "|non attiv[oaie]|wyłączon[oaey]|wył|(от|вы)ключен[оаы]?|(от|вы)кл|kapal[ıi]|devre dışı|nonaktif|dinonaktifkan|mati"
    "|(đang |đã )?tắt|已?(关闭|停用)|关|オフ|無効|사용 (안 ?함|중지됨?)|꺼짐|बंद( हैं?)?|(الميزة )?غير مفعلة?|إيقاف|متوقف",
    "selected": "selec(c)?ionad[oa]|ausgewählt|sélectionnée?|selezionat[oa]|wybrano|выбрано|seçili|dipilih|đã chọn"
    "|已选[择中]|選択(済み|中)|선택됨|चुना (गया|हुआ)|تم الاختيار|محدد",
    "not selected": "(no|não) selec(c)?ionad[oa]|nicht ausgewählt|non sélectionnée?|non selezionat[oa]|nie wybrano"
    "|не выбрано|seçili değil|tidak dipilih|chưa (được )?chọn|未选[择中]|未選択|선택되지 않음|नहीं चुना गया|غير محدد",
    "loading": "cargando|carregando|a carregar|wird geladen|lädt|chargement( en cours)?|caricamento( in corso)?"
    "|wczyt(ywanie|uję)|ład(owanie|uję)|загрузка|yükleniyor|memuat|đang tải|正在(加载|载入)|加载中"
    "|読み込(み中|んでいます)|(로드|로딩|불러오는) 중|लोड हो रहा है|جار[يى]? التحميل",
    "please wait": "espera|espere|aguarde|bitte warten|veuillez patienter|patientez|attend(i|ere)|(za|po)czekaj"
    "|подождите|lütfen bekleyin|harap tunggu|vui lòng (chờ|đợi)|请稍[候等]|(しばらく)?お待ちください"
    "|(잠시만 )?기다려 주세요|कृपया इंतज़ार करें|يرجى الانتظار",
}
