<hierarchy rotation="0">
  <node class="android.widget.FrameLayout" package="com.example" bounds="[0,0][1080,2400]">
    <node class="android.widget.TextView" text="Sound" selected="true" bounds="[200,100][700,240]"/>
    <node class="android.widget.ImageButton" resource-id="com.example:id/delete_all" clickable="true" bounds="[780,100][920,240]"/>
    <node class="android.widget.ImageButton" content-desc="Delete" resource-id="com.example:id/trash" clickable="true" bounds="[940,100][1080,240]"/>
    <node class="androidx.recyclerview.widget.RecyclerView" scrollable="true" bounds="[0,300][1080,940]">
      <node class="android.widget.LinearLayout" clickable="true" bounds="[0,300][1080,460]">
        <node class="android.widget.TextView" text="Show notifications" bounds="[40,320][800,380]"/>
        <node class="android.widget.TextView" text="Enable alerts for Wi-Fi" bounds="[40,390][800,440]"/>
        <node class="android.widget.Switch" checkable="true" checked="true" bounds="[900,330][1040,430]"/>
      </node>
      <node class="android.widget.LinearLayout" clickable="true" bounds="[0,460][1080,620]">
        <node class="android.widget.TextView" text="Hide notifications" bounds="[40,480][800,540]"/>
        <node class="android.widget.CheckBox" checkable="true" bounds="[900,490][1040,590]"/>
      </node>
      <node class="android.widget.LinearLayout" clickable="true" long-clickable="true" bounds="[0,620][1080,780]">
        <node class="android.widget.TextView" text="Wi-Fi calling" bounds="[40,640][800,700]"/>
      </node>
      <node class="android.widget.LinearLayout" clickable="true" bounds="[0,780][1080,940]">
        <node class="android.widget.TextView" text="Wi-Fi" bounds="[40,800][800,860]"/>
      </node>
    </node>
    <node class="android.widget.TextView" text="Name" bounds="[40,980][400,1040]"/>
    <node class="android.widget.EditText" text="Ada" clickable="true" focused="true" bounds="[40,1050][1040,1170]"/>
    <node class="android.widget.EditText" hint="Password" password="true" clickable="true" bounds="[40,1200][1040,1320]"/>
    <node class="android.widget.ImageView" clickable="true" bounds="[40,2200][180,2340]"/>
    <node class="android.widget.Button" text="Remove account" clickable="true" bounds="[540,2200][1040,2340]"/>
  </node>
</hierarchy>
